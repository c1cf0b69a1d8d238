-- Joins on ORs and IN lists, on keys of different types, ORed and nested IN subqueries, and columns that the keys determine.
CREATE TABLE flow (id VARCHAR(20) PRIMARY KEY, flow_key VARCHAR(20), name VARCHAR(20), rev INT NOT NULL);
CREATE TABLE access_rule (id INT PRIMARY KEY, crew INT, subject VARCHAR(20), rev INT);
INSERT INTO flow SELECT 'f' || MOD(X, 7) || ':' || X, NULLIF('f' || MOD(X, 7), 'f3'), 'Flow ' || MOD(X, 5), X / 10 FROM SYSTEM_RANGE(1, 60);
INSERT INTO access_rule SELECT X, MOD(X, 4), CASE MOD(X, 13) WHEN 0 THEN '*' WHEN 1 THEN NULL WHEN 2 THEN 'f2:' || X ELSE 'f' || MOD(X, 11) END, NULLIF(MOD(X, 8), 2) FROM SYSTEM_RANGE(1, 50);
CREATE TABLE thing (id INT PRIMARY KEY, kind INT, price NUMERIC(6, 2), made DATE, seen TIMESTAMP WITH TIME ZONE, code VARCHAR_IGNORECASE(8), state ENUM('new', 'old'), uid UUID);
CREATE TABLE audit (id INT PRIMARY KEY, ref VARCHAR(20), other_ref VARCHAR(20), price VARCHAR(20), made VARCHAR(20), seen TIMESTAMP, code VARCHAR(8), state VARCHAR(8), uid VARCHAR(40));
INSERT INTO thing SELECT X, MOD(X, 4), X / 4.0, DATEADD(DAY, X, DATE '2024-01-01'), DATEADD(HOUR, X, TIMESTAMP '2024-01-01 00:00:00'), 'Ab' || MOD(X, 9), CASE MOD(X, 2) WHEN 0 THEN 'new' ELSE 'old' END, CAST(LPAD(X, 32, '0') AS UUID) FROM SYSTEM_RANGE(1, 30);
INSERT INTO audit SELECT X, CASE MOD(X, 4) WHEN 0 THEN ' 0' || X WHEN 1 THEN NULL ELSE '' || MOD(X * 7, 40) END, MOD(X, 9), X / 8.0, DATEADD(DAY, MOD(X, 40), DATE '2024-01-01'), DATEADD(HOUR, X / 2, TIMESTAMP '2024-01-01 00:00:00'), 'aB' || MOD(X, 12), NULLIF(CASE MOD(X, 3) WHEN 0 THEN 'NEW' WHEN 1 THEN 'old' END, ''), LPAD(X, 32, '0') FROM SYSTEM_RANGE(1, 80);
CREATE TABLE folder (id INT PRIMARY KEY, parent INT);
CREATE TABLE element (id INT PRIMARY KEY, folder_id INT, parent INT);
INSERT INTO folder SELECT X, NULLIF(X / 3, 0) FROM SYSTEM_RANGE(1, 40);
INSERT INTO element SELECT X, NULLIF(MOD(X * 7, 41), 0), NULLIF(X / 2, 4) FROM SYSTEM_RANGE(1, 120);
CREATE TABLE build (proj INT, num INT, state VARCHAR(10), PRIMARY KEY (proj, num));
CREATE TABLE suite (proj INT, num INT, suite INT, pos INT, PRIMARY KEY (proj, num, suite));
CREATE TABLE probe (proj INT, num INT, suite INT, probe INT, verdict VARCHAR(1), PRIMARY KEY (proj, num, suite, probe));
INSERT INTO build SELECT 1 + MOD(X, 2), X / 2, 's' || MOD(X, 3) FROM SYSTEM_RANGE(0, 13);
INSERT INTO suite SELECT 1 + MOD(X, 2), X / 8, MOD(X / 2, 4), MOD(X * 7, 20) FROM SYSTEM_RANGE(0, 47);
INSERT INTO probe SELECT 1, X / 20, MOD(X / 5, 4), MOD(X, 5), CASE MOD(X, 7) WHEN 0 THEN 'F' ELSE 'S' END FROM SYSTEM_RANGE(0, 119);
CREATE TABLE run (id INT PRIMARY KEY, thing INT REFERENCES thing, began TIMESTAMP, failure CLOB, token INT);
INSERT INTO run SELECT X, MOD(X, 30) + 1, DATEADD(HOUR, X * 5, TIMESTAMP '2024-01-01 00:00:00'), CASE WHEN MOD(X, 4) = 0 THEN 'No such column: c' || X END, X / 31 FROM SYSTEM_RANGE(1, 120);
CREATE VIEW labelled_thing AS SELECT id AS thing, 'kind ' || kind AS label FROM thing;

SELECT f.id, g.id FROM flow f JOIN access_rule g ON g.subject IN (f.id, f.flow_key, '*');
SELECT f.id, g.id FROM flow f LEFT JOIN access_rule g ON g.subject IN (f.id, f.flow_key) AND g.crew = 1;
SELECT f.id, g.id FROM access_rule g LEFT JOIN flow f ON g.subject IN (f.id, '*', NULL, f.flow_key, 'f9');
SELECT f.id, g.id FROM flow f JOIN access_rule g ON f.flow_key IS NULL OR g.subject = f.flow_key OR (g.crew = 2 AND f.rev = 1);
SELECT f.id, g.id FROM flow f JOIN access_rule g ON g.rev = f.rev AND (g.subject = f.flow_key OR g.subject = f.id);
SELECT f.id, g.id FROM flow f JOIN access_rule g ON g.subject = f.id OR g.rev > f.rev + 5;
SELECT f.id FROM flow f WHERE NOT EXISTS (SELECT 1 FROM access_rule g WHERE g.crew = 3 AND (g.subject IN (f.id, f.flow_key) OR f.rev = 2));
SELECT f.id, EXISTS (SELECT 1 FROM access_rule g WHERE g.id < 13 AND g.subject IN (f.id, f.flow_key, '*')) AS granted FROM flow f;
SELECT DISTINCT f.* FROM flow f LEFT JOIN (SELECT * FROM access_rule WHERE crew = 3) g ON g.subject IN (f.id, f.flow_key, '*') WHERE g.subject IS NOT NULL ORDER BY f.name, f.id LIMIT 20;

SELECT t.kind, COUNT(*), SUM(a.id) FROM audit a JOIN thing t ON t.id = a.ref GROUP BY t.kind ORDER BY 1;
SELECT a.id, t.id FROM audit a LEFT JOIN thing t ON t.id IN (a.ref, a.other_ref);
SELECT a.id, t.id FROM audit a JOIN thing t ON t.price = a.price;
SELECT a.id, t.id FROM audit a JOIN thing t ON t.made = a.made;
SELECT a.id, t.id FROM audit a JOIN thing t ON t.seen = a.seen;
SELECT a.id, t.id FROM audit a JOIN thing t ON t.code = a.code;
SELECT a.id, t.id FROM audit a JOIN thing t ON t.state = a.state;
SELECT a.id, t.id FROM audit a JOIN thing t ON t.uid = a.uid;
SELECT id FROM thing t WHERE NOT EXISTS (SELECT 1 FROM audit a WHERE a.ref = t.id);
-- error
SELECT COUNT(*) FROM audit a JOIN thing t ON t.id = a.code;

SELECT id FROM element WHERE folder_id IN (SELECT id FROM folder WHERE parent = 2) OR parent IN (SELECT id FROM element WHERE folder_id IN (SELECT id FROM folder WHERE id = 2) OR folder_id IN (SELECT id FROM folder WHERE parent IN (SELECT id FROM folder WHERE parent = 2)));
SELECT id FROM element WHERE parent NOT IN (SELECT id FROM element WHERE folder_id NOT IN (SELECT id FROM folder WHERE parent IN (SELECT id FROM folder)));
SELECT id, m FROM (SELECT id, parent IN (SELECT parent FROM folder) AS m FROM element) WHERE m OR id > 100;
SELECT id FROM element WHERE NOT (parent IN (SELECT parent FROM folder WHERE id > 9) OR folder_id IN (SELECT id FROM folder WHERE id < 9));
SELECT id, CASE WHEN parent IN (SELECT parent FROM folder) THEN 1 ELSE 0 END AS found FROM element;

SELECT b.num, s.suite, s.pos, b.state, COUNT(*) FROM build b JOIN suite s ON b.proj = s.proj AND b.num = s.num JOIN probe p ON s.proj = p.proj AND s.num = p.num AND s.suite = p.suite WHERE b.proj = 1 GROUP BY b.num, s.suite;
SELECT e.folder_id, f.parent, COUNT(*) FROM element e, folder f WHERE f.id = e.folder_id GROUP BY e.folder_id;
SELECT e.id, f.parent, g.parent, COUNT(*) FROM element e LEFT JOIN folder f ON f.id = e.folder_id LEFT JOIN folder g ON g.id = f.parent GROUP BY e.id;
SELECT f.id, f.parent, COUNT(*) FROM element e LEFT JOIN folder f ON f.id = e.folder_id AND e.id < 50 GROUP BY f.id;
SELECT v.thing, v.label, COUNT(*) FROM labelled_thing v JOIN element e ON e.parent = v.thing GROUP BY v.thing;
SELECT e.parent, f.parent, COUNT(*) FROM element e LEFT JOIN folder f ON f.id = e.parent AND e.id < 31 GROUP BY e.parent, f.parent;
-- error
SELECT e.parent, f.parent, COUNT(*) FROM element e LEFT JOIN folder f ON f.id = e.parent AND e.id < 31 GROUP BY e.parent;
-- error
SELECT b.num, b.state, COUNT(*) FROM build b WHERE b.proj = 1 OR b.proj = 2 GROUP BY b.num;

SELECT token, AVG(count) FROM ((SELECT token, CAST(COUNT(token) AS FLOAT) AS count FROM run WHERE began > DATEADD('SECOND', 1704100000, DATE '1970-01-01') GROUP BY token, TRUNCATE(began))) GROUP BY token;
WITH latest AS (SELECT r.thing, r.failure FROM run r JOIN (SELECT thing, MAX(began) AS began FROM run GROUP BY thing) m ON r.began = m.began), counted AS (SELECT thing, COUNT(*) AS runs FROM run GROUP BY thing) SELECT t.id, CONCAT(SUBSTRING(l.failure, 1, 9), '...') AS failure_start, c.runs FROM thing t LEFT JOIN latest l ON t.id = l.thing LEFT JOIN counted c ON t.id = c.thing WHERE l.failure IS NOT NULL ORDER BY t.id LIMIT 5;
SELECT t.id FROM thing t LEFT JOIN run a ON t.id = a.thing LEFT JOIN run b ON t.id = b.thing WHERE a.token = 0 AND b.token = 2 LIMIT 50;
SELECT * FROM (SELECT b.num, s.suite, s.pos, SUM(CASE WHEN p.verdict = 'F' THEN 1 ELSE 0 END) AS bad, DENSE_RANK() OVER (ORDER BY b.num DESC) AS place FROM build b JOIN suite s ON b.proj = s.proj AND b.num = s.num JOIN probe p ON s.proj = p.proj AND s.num = p.num AND s.suite = p.suite WHERE b.proj = 1 GROUP BY b.state, b.num, s.suite HAVING bad >= 1) WHERE place BETWEEN 2 AND 3;
