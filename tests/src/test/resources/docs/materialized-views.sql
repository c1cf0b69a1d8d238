CREATE TABLE sale (shop INT, sold DATE, amount NUMERIC(10, 2)) AS SELECT MOD(customer, 5), placed, total FROM orders;
