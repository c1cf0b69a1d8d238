-- Forms that JSqlParser misreads, or that H2 answers in a way of its own.
CREATE TABLE box (id INT PRIMARY KEY, w INT, h INT, tiny TINYINT, tags INT ARRAY);
INSERT INTO box VALUES (1, 2, 3, 1, ARRAY[1]), (2, 5, NULL, 2, ARRAY[2]), (3, 12, 4, 3, ARRAY[1, 2]), (4, 1, 2, NULL, ARRAY[NULL]), (5, 2, 7, 4, NULL), (6, NULL, 9, 5, ARRAY[1]);
CREATE TABLE lid (id INT PRIMARY KEY, w INT);
INSERT INTO lid VALUES (1, 2), (2, 7), (3, NULL);

SELECT id FROM box WHERE w > ANY (SELECT w * 2 FROM lid);
SELECT id FROM box WHERE w = SOME (SELECT w * 1 FROM lid);
SELECT id, w > ALL (SELECT -w FROM lid WHERE id < 3) AS above FROM box;
SELECT id FROM box WHERE w < ALL ((SELECT 2 * id FROM lid) UNION (SELECT w + 2 FROM lid WHERE id = 1));
SELECT MODE(w ORDER BY w DESC), MODE(id ORDER BY id DESC), STATS_MODE(h ORDER BY h) FROM box;
SELECT id FROM box WHERE tiny BETWEEN '1000' AND '2000';
SELECT id FROM box WHERE tiny NOT BETWEEN SYMMETRIC '3' AND 2;
SELECT id, (w, h) IN (SELECT id, w FROM lid) AS a, (w, h) NOT IN (SELECT id, w FROM lid WHERE id < 3) AS b, (w, h) IN (SELECT id, w FROM lid WHERE id > 3) AS c FROM box;
SELECT id, (w, h) NOT IN (SELECT l.id, l.w FROM lid l WHERE l.id <= box.id) AS a FROM box;
SELECT id, (w, h) > ALL (SELECT id, w FROM lid) AS a, (w, h) <= ANY (SELECT id, w FROM lid) AS b, (w, h) < ALL (SELECT id, w FROM lid WHERE id > 3) AS c FROM box;
SELECT id, (w, h) <> ALL (SELECT id, w FROM lid) AS a, (w, h) <> ANY (SELECT id, w FROM lid) AS b, (w, h) = ALL (SELECT id, w FROM lid WHERE id = 1) AS c FROM box;
SELECT id FROM box WHERE id IN ((SELECT id FROM lid));
SELECT * FROM ((SELECT id FROM lid)) x;
SELECT CASE w > 3 WHEN h = 4 THEN 1 END FROM box;
WITH top1 AS (SELECT id, w FROM box WHERE id < 6 QUALIFY ROW_NUMBER() OVER (ORDER BY w DESC) = 1) SELECT * FROM top1;
SELECT id, (SELECT SUM(lid.w * box.tags[1]) FROM lid) AS total FROM box;
SELECT id, w NOT IN (SELECT NULL FROM lid) AS a, w IN (SELECT NULL FROM lid WHERE id > 3) AS b, w > ANY (SELECT NULL FROM lid) AS c FROM box;
SELECT TRUNCATE(DATEADD(HOUR, w * 5, TIMESTAMP '2024-01-01 10:00:00.5')) AS d, TRUNC(DATEADD(HOUR, h, TIMESTAMP WITH TIME ZONE '2024-01-01 20:00:00+03')) AS z FROM box;
