-- Sizes are orders of magnitude apart, so that tuning the cost model does not change the winners.
CREATE TABLE region(id INT PRIMARY KEY, name VARCHAR(9)) AS SELECT x, 'r' || x FROM SYSTEM_RANGE(1, 10);
CREATE TABLE shop(id INT PRIMARY KEY, region INT, size INT) AS SELECT x, 1 + MOD(x, 10), x FROM SYSTEM_RANGE(1, 500);
CREATE TABLE sale(id INT PRIMARY KEY, shop INT NOT NULL, basket INT NOT NULL, amount INT, weight REAL) AS
    SELECT x, 1 + MOD(x * 7, 500), x, MOD(x * 31, 1000), MOD(x, 8) FROM SYSTEM_RANGE(1, 60000);
CREATE INDEX sale_shop ON sale(shop);
CREATE TABLE refund(id INT PRIMARY KEY, sale INT, amount INT) AS SELECT x, x * 3, MOD(x, 90) FROM SYSTEM_RANGE(1, 20000);
CREATE INDEX refund_sale ON refund(sale);
CREATE TABLE audit(id INT PRIMARY KEY, sale INT) AS VALUES (1, 30), (2, 31), (3, NULL);
CREATE TABLE offer(shop INT, kind INT) AS SELECT 1 + MOD(x, 5), MOD(x, 3) FROM SYSTEM_RANGE(1, 100);
CREATE INDEX offer_shop ON offer(shop);
