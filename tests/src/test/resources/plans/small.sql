-- A few rows with duplicates and NULLs. E is empty, and K is unique but holds two NULLs.
CREATE TABLE t(id INT PRIMARY KEY, a INT, b INT) AS VALUES (1, 1, 10), (2, 1, 20), (3, 2, 20), (4, NULL, 30);
CREATE TABLE u(id INT PRIMARY KEY, a INT, c INT) AS VALUES (1, 1, 5), (2, 1, NULL), (3, 3, 7), (4, NULL, 9);
CREATE TABLE e(a INT);
CREATE TABLE k(x INT UNIQUE) AS VALUES NULL, NULL, 1;
CREATE SEQUENCE s;
CREATE ALIAS hex_of FOR 'java.lang.Integer.toHexString';
CREATE TABLE odd(id INT PRIMARY KEY, d DOUBLE PRECISION, one NUMERIC(5, 1), two NUMERIC(5, 2)) AS VALUES
    (1, 'NaN', 1.0, 1.00), (2, 'Infinity', 1.6, 2.00), (3, '-0.0', NULL, NULL), (4, NULL, 2.0, 1.60);
CREATE TABLE moment(x TIMESTAMP(1)) AS VALUES TIMESTAMP '2024-01-01 00:00:00.6';
