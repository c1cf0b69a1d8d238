-- The tables of the examples in these pages. Load them with RUNSCRIPT FROM 'docs/shop.sql'.
CREATE TABLE customer (id INT PRIMARY KEY, name VARCHAR(40) NOT NULL, region VARCHAR(10) NOT NULL) AS
SELECT x, 'Customer ' || x, ARRAY['north', 'east', 'south', 'west', 'islands'][MOD(x, 5) + 1]
FROM SYSTEM_RANGE(1, 1000) r (x);

CREATE TABLE orders (id INT PRIMARY KEY, customer INT NOT NULL, placed DATE NOT NULL, total NUMERIC(10, 2) NOT NULL) AS
SELECT x, MOD(x * x / 7 + x / 3, 1000) + 1, DATEADD(DAY, x / 55, DATE '2023-01-01'), MOD(x * 7919, 50000) / 100.0
FROM SYSTEM_RANGE(1, 40000) r (x);
