-- What only H2's code can evaluate or produce, inside the engine's plan.
CREATE TABLE t (id INT PRIMARY KEY, a INT, s VARCHAR(20), doc JSON, pair ROW(x INT, "y" VARCHAR(3)), spot GEOMETRY);
INSERT INTO t SELECT X, NULLIF(MOD(X, 7), 3), 'v' || MOD(X, 5), JSON_OBJECT('k': MOD(X, 3), 'IN': JSON_OBJECT('z': X)), (MOD(X, 4), 'p' || MOD(X, 2)), 'POINT (' || MOD(X, 9) || ' ' || MOD(X, 4) || ')' FROM SYSTEM_RANGE(1, 60);
CREATE ALIAS bits DETERMINISTIC FOR 'java.lang.Integer.bitCount';
CREATE SCHEMA lib;
CREATE ALIAS lib."toHex" DETERMINISTIC FOR 'java.lang.Integer.toHexString';
CREATE ALIAS to_date DETERMINISTIC FOR 'java.lang.Integer.reverseBytes';
CREATE ALIAS numbers DETERMINISTIC FOR 'dev.millrace.tests.fuzz.UserObjects.numbers';
CREATE DOMAIN money AS NUMERIC(8, 2);
CREATE DOMAIN positive AS INT CHECK (VALUE > 0);
CREATE DOMAIN lib.small_positive AS positive CHECK (VALUE < 100);
CREATE VIEW counted_bits AS SELECT id, bits(a) AS n, CAST(id AS positive) AS p FROM t;
CREATE VIEW few AS SELECT * FROM numbers(4);

SELECT bits(a) AS n, COUNT(*) FROM t GROUP BY bits(a);
SELECT x.id, y.id FROM t x JOIN t y ON bits(x.id) = y.id WHERE lib."toHex"(x.id) LIKE '1%';
SELECT id, bits(7) + to_date(id), public.bits(NULL) FROM t;
SELECT n, SUM(p) FROM counted_bits GROUP BY n;
SELECT id FROM t WHERE bits(a) IS NULL;
SELECT CAST(a AS money), id::positive, CAST(id AS lib.small_positive), CAST(1.005 AS money) FROM t;
-- error
SELECT CAST(a AS positive) FROM t;
-- error
SELECT CAST(id * 2 AS lib.small_positive) FROM t;
SELECT id, @unset, @unset IS NULL FROM t WHERE a = @unset OR id < 3;
SELECT (doc)."k" AS k, COUNT(*) FROM t GROUP BY (doc)."k";
SELECT id, (doc)."IN"."z", (doc).missing, (pair).x + 1, (pair)."y" FROM t;
SELECT id FROM t WHERE spot && 'POLYGON ((1 1, 1 2, 4 2, 4 1, 1 1))';
SELECT x.id, y.id FROM t x JOIN t y ON x.spot && y.spot AND x.id < y.id WHERE NOT x.spot && CAST('POINT (1 1)' AS GEOMETRY);
SELECT COUNT(*), COUNT(f.n), MAX(f.s) FROM t LEFT JOIN numbers(25) f ON f.n = t.id;
SELECT numbers.n, g.b FROM numbers(2 + 3) JOIN public.numbers(5) g(a, b, c) ON g.b = numbers.m;
SELECT COUNT(*) FROM numbers(9);
SELECT id FROM t WHERE a NOT IN (SELECT m FROM numbers(3)) AND EXISTS (SELECT 1 FROM few WHERE few.n <= t.a);
SELECT c.table_name, COUNT(*), MAX(x.id) FROM information_schema.columns c JOIN t x ON x.id = c.ordinal_position WHERE c.table_schema = 'PUBLIC' GROUP BY c.table_name;
SELECT * FROM information_schema.domains d JOIN information_schema.schemata s ON s.schema_name = d.domain_schema;
