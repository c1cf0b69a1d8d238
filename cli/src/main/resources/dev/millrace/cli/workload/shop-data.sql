-- A web shop over two years, in the types that an ORM chooses.
SET @accounts = CAST(60000 * @scale AS BIGINT);
SET @products = CAST(20000 * @scale AS BIGINT);
SET @purchases = CAST(400000 * @scale AS BIGINT);
SET @gap = 63000000000000 / @purchases;
CREATE TABLE category (id INT PRIMARY KEY, parent_id INT, name VARCHAR(255) NOT NULL) AS
SELECT X, CASE WHEN X > 8 THEN 1 + (X - 9) / 4 END, word(X, 1) || ' ' || X FROM SYSTEM_RANGE(1, 300);
CREATE TABLE account (id BIGINT PRIMARY KEY, public_id UUID NOT NULL, email VARCHAR(255) NOT NULL, first_name VARCHAR(255),
    last_name VARCHAR(255), country VARCHAR(2), tier ENUM('BASIC', 'FREE', 'PRO'), created_at TIMESTAMP(6) NOT NULL,
    deleted_at TIMESTAMP(6)) AS
SELECT X, guid(X, 0), LOWER(word(X, 2) || '.' || X || '@' || word(X, 3)) || '.example', word(X, 4), word(X, 5) || LOWER(word(X, 6)),
    SUBSTRING('USDEGBFRJPBRINCANLSEPLNZ', 1 + 2 * skewed(X, 7, 12), 2), ARRAY['FREE', 'BASIC', 'PRO'][1 + skewed(X, 8, 3)],
    DATEADD(SECOND, X * 72000000 / @accounts + pick(X, 9, 1200), TIMESTAMP '2021-01-01 00:00:00'),
    CASE WHEN pick(X, 10, 20) = 0 THEN DATEADD(SECOND, pick(X, 11, 30000000), TIMESTAMP '2024-01-01 00:00:00') END
FROM SYSTEM_RANGE(1, @accounts);
CREATE TABLE product (id BIGINT PRIMARY KEY, sku VARCHAR(255) NOT NULL, name VARCHAR(255), category_id INT, price NUMERIC(38, 2),
    weight DOUBLE PRECISION, active BOOLEAN NOT NULL) AS
SELECT X, 'SKU-' || LPAD(X * 7, 7, '0'), word(X, 12) || ' ' || word(X, 13) || ' ' || pick(X, 14, 900), 1 + pick(X, 15, 300),
    (99 + skewed(X, 16, 90000)) * 0.01, pick(X, 17, 20000) * 0.001, pick(X, 18, 10) > 0
FROM SYSTEM_RANGE(1, @products);
CREATE TABLE purchase (id BIGINT PRIMARY KEY, public_id UUID NOT NULL, account_id BIGINT NOT NULL, status VARCHAR(255),
    channel VARCHAR(255), placed_at TIMESTAMP(6) NOT NULL, shipped_at TIMESTAMP(6), total NUMERIC(38, 2), coupon VARCHAR(255),
    address VARCHAR(255)) AS
SELECT X, guid(X, 48), 1 + skewed(X, 19, @accounts),
    ARRAY['DELIVERED', 'SHIPPED', 'PAID', 'CANCELLED', 'REFUNDED'][1 + skewed(X, 20, 5)], ARRAY['web', 'app', 'phone'][1 + skewed(X, 21, 3)],
    DATEADD(MICROSECOND, X * @gap + pick(X, 22, @gap), TIMESTAMP '2023-01-01 00:00:00'),
    CASE WHEN pick(X, 23, 8) > 0 THEN DATEADD(SECOND, (X + 1) * @gap / 1000000 + pick(X, 24, 600000), TIMESTAMP '2023-01-02 00:00:00') END,
    (500 + skewed(X, 25, 200000)) * 0.01, CASE WHEN pick(X, 26, 9) = 0 THEN UPPER(word(X, 27)) || pick(X, 28, 50) END,
    pick(X, 29, 900) || ' ' || word(X, 30) || ' Street, ' || word(X, 31) || 'ton ' || (10000 + pick(X, 32, 89999))
FROM SYSTEM_RANGE(1, @purchases);
CREATE TABLE purchase_line (id BIGINT PRIMARY KEY, purchase_id BIGINT NOT NULL, product_id BIGINT NOT NULL, quantity INT,
    unit_price NUMERIC(38, 2), discount NUMERIC(4, 2)) AS
SELECT X, 1 + (X - 1) * 2 / 5, 1 + skewed(X, 33, @products), 1 + skewed(X, 34, 9), (99 + skewed(X, 35, 90000)) * 0.01,
    skewed(X, 36, 30) * 0.01
FROM SYSTEM_RANGE(1, @purchases * 5 / 2);
CREATE TABLE review (id BIGINT PRIMARY KEY, product_id BIGINT NOT NULL, account_id BIGINT NOT NULL, stars INT, written_on DATE,
    body CLOB) AS
SELECT X, 1 + skewed(X, 37, @products), 1 + pick(X, 38, @accounts), 5 - skewed(X, 39, 5), DATEADD(DAY, pick(X, 40, 730), DATE '2023-01-01'),
    'The ' || word(X, 41) || ' was ' || word(X, 42) || ', and the ' || word(X, 43) || ' arrived ' || pick(X, 44, 30)
        || ' days after the ' || word(X, 45) || REPEAT(' very', pick(X, 46, 12)) || ' ' || word(X, 47)
FROM SYSTEM_RANGE(1, @purchases / 4);
CREATE UNIQUE INDEX ON account (email);
CREATE INDEX ON purchase (placed_at);
ALTER TABLE product ADD FOREIGN KEY (category_id) REFERENCES category NOCHECK;
ALTER TABLE purchase ADD FOREIGN KEY (account_id) REFERENCES account NOCHECK;
ALTER TABLE purchase_line ADD FOREIGN KEY (purchase_id) REFERENCES purchase NOCHECK;
ALTER TABLE purchase_line ADD FOREIGN KEY (product_id) REFERENCES product NOCHECK;
ALTER TABLE review ADD FOREIGN KEY (product_id) REFERENCES product NOCHECK;
ALTER TABLE review ADD FOREIGN KEY (account_id) REFERENCES account NOCHECK;
