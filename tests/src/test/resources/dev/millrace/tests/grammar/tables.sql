CREATE TABLE t(id INT NOT NULL, g INT, k INT, n INT, ti TINYINT, si SMALLINT, i INT, bi BIGINT, de NUMERIC(8, 3),
    fr NUMERIC(3, 2), re REAL, db DOUBLE PRECISION, df DECFLOAT(12), c CHAR(5), s VARCHAR(40), ic VARCHAR_IGNORECASE(9),
    ns VARCHAR(9), bo BOOLEAN, d DATE, tm TIME(3), tz TIME WITH TIME ZONE, ts TIMESTAMP(6), tsz TIMESTAMP WITH TIME ZONE,
    ym INTERVAL YEAR TO MONTH, ds INTERVAL DAY TO SECOND, uu UUID, e ENUM('low', 'mid', 'high'), bn BINARY(2),
    vb VARBINARY(16), j JSON, a INT ARRAY, sa VARCHAR(5) ARRAY[4], geo GEOMETRY, r ROW(f1 INT, f2 VARCHAR(5)));
INSERT INTO t VALUES
    (1, 1, 1, 2, 3, 300, 7, 40000, 12.345, 0.5, 1.5, 2.25, 1.5, 'ab', 'Hello World', 'abc', '12', TRUE, '2020-02-29',
        '12:34:56.789', '12:00:00+01', '2020-02-29 12:34:56.123456', '2020-03-08 01:30:00-05', '1-2', '1 02:03:04.5',
        '123e4567-e89b-12d3-a456-426614174000', 'low', X'0f01', X'616263', JSON '{"a":1,"b":[2]}', ARRAY[1, 2, 3, 4],
        ARRAY['a', 'b'], 'POINT (1 2)', ROW(1, 'a')),
    (2, 1, 2, 1, -4, -20, -13, -5, -0.5, 0.25, -0.25, 0.1, 100, 'abcde', '  padded  ', 'ABC', '-3', FALSE, '1999-12-31',
        '00:00:00', '11:00:00Z', '1999-12-31 23:59:59.999999', '2020-03-08 06:30:00Z', '-0-7', '-0 00:00:01',
        'ffffffff-0000-0000-0000-000000000000', 'high', X'ff00', X'7a', JSON '[1,"x",null]', ARRAY[5, NULL, 5],
        ARRAY['b', NULL, ''], 'LINESTRING (0 0, 3 3)', ROW(2, NULL)),
    (3, 2, 2, 3, 9, 5, 7, 1000, 100, 0.99, 8, 1000.5, 0.001, 'x', 'a%b_c <&> "é"', 'b', '007', TRUE, '2021-01-03',
        '23:59:59.999', '23:30:00-08', '2021-01-03 00:00:00', '2021-06-30 23:00:00+05:30', '10-0', '30 12:00:00',
        '00000000-0000-0000-8000-000000000001', 'mid', X'0001', X'48692121', JSON '"text"', ARRAY[7, 8, 9],
        ARRAY['ab', 'a', 'x'], 'POINT (3 3)', ROW(1, 'a')),
    (4, 2, 3, 2, 1, 12, 2, 6, 2.5, 0.1, 2.5, -7.75, -2.5, 'Ab c', 'abcabc', 'Zed', '2', FALSE, '2020-02-29',
        '06:05:04', '06:00:00+02', '2024-11-03 01:30:00', '1970-01-01 00:00:00Z', '0-11', '0 23:59:59.999',
        '70000000-0000-0000-0000-000000000000', 'low', X'0f01', X'616263', JSON '12.50', ARRAY[2, 1, 0],
        ARRAY['x', 'y', 'z'], 'POLYGON ((0 0, 2 0, 2 2, 0 0))', ROW(NULL, 'b')),
    (5, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL,
        NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
    (6, 1, 5, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0, '', '', '', '0', NULL, '1582-10-10',
        '18:00:00.5', '00:00:00Z', '2000-01-01 00:00:00.5', '2024-12-30 12:00:00.25-03', '0-0', '0 00:00:00',
        '123e4567-e89b-12d3-a456-426614174000', 'high', X'0000', X'', JSON 'null', ARRAY[3, 2, 1],
        ARRAY[], 'POINT (1 2)', ROW(0, '')),
    (7, 3, 1, 3, 9, 77, 120, 99, 12.345, 0.75, 0.125, 3, 12.345, 'ab', 'xxabxx', 'ab', '41', TRUE, '2023-05-31',
        '12:34:56.789', '15:45:30+05:30', '2023-05-31 08:00:00', '2020-02-29 12:34:56+01', '2-6', '2 00:30:00',
        '9abcdef0-1234-4678-9abc-def012345678', 'mid', X'8000', X'c3a9', JSON '{"a":1,"a":2}', ARRAY[1, 2, 3, 4],
        ARRAY['a', 'b'], 'POINT (-1 5)', ROW(3, 'ab'));
CREATE TABLE u(k INT, uv INT NOT NULL, l INT);
-- The rows are stored in this order, so that a plan that reads the index meets them as a scan does.
CREATE INDEX u_uv ON u(uv);
INSERT INTO u VALUES (1, 1, 1), (2, 2, 1), (2, 3, 2), (4, 4, NULL), (NULL, 5, 1);
CREATE TABLE w(k INT, wv INT NOT NULL, l INT);
INSERT INTO w VALUES (2, 1, 2), (3, 2, 1), (1, 4, NULL), (NULL, 7, 1);
CREATE DOMAIN amount AS NUMERIC(10, 2);
CREATE DOMAIN bounded AS NUMERIC(10, 2) CHECK (VALUE < 1000);
CREATE ALIAS signum DETERMINISTIC FOR 'java.lang.Integer.signum';
CREATE ALIAS numbers DETERMINISTIC FOR 'dev.millrace.tests.fuzz.UserObjects.numbers';
SET @n = 3;
SET @s = 'Ab';
CREATE SEQUENCE counter;
VALUES NEXT VALUE FOR counter;
