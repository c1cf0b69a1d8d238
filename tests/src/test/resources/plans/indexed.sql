-- Tables so large that reading a few index entries in H2 clearly beats loading a column.
CREATE TABLE sale(id INT PRIMARY KEY, amount INT) AS SELECT x, MOD(x * 31, 1000) FROM SYSTEM_RANGE(1, 150000);
CREATE TABLE refund(id INT PRIMARY KEY, amount INT) AS SELECT x * 3, MOD(x, 90) FROM SYSTEM_RANGE(1, 150000);
CREATE TABLE pick(id INT PRIMARY KEY, sale INT) AS SELECT x, MOD(x, 4) FROM SYSTEM_RANGE(1, 600);
CREATE VIEW movement AS SELECT id, amount FROM sale UNION ALL SELECT id, amount FROM refund;
CREATE VIEW settled AS SELECT sale.id, sale.amount paid, refund.amount returned FROM sale LEFT JOIN refund ON refund.id = sale.id;
