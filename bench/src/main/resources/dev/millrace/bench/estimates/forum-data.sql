-- A forum in which a few threads, members and tags get most of the traffic, which is what misleads estimates of joins.
SET @members = CAST(40000 * @scale AS BIGINT) + 10;
SET @threads = CAST(100000 * @scale AS BIGINT) + 10;
CREATE TABLE board (id INT PRIMARY KEY, title VARCHAR(20) NOT NULL) AS SELECT X, 'board ' || X FROM SYSTEM_RANGE(1, 30);
CREATE TABLE tag (id INT PRIMARY KEY, label VARCHAR(20) NOT NULL) AS SELECT X, 'tag ' || X FROM SYSTEM_RANGE(1, 4000);
CREATE TABLE member (id INT PRIMARY KEY, joined INT NOT NULL, country INT NOT NULL) AS
SELECT X, 2005 + pick(X, 1, 20), skewed(X, 2, 50) FROM SYSTEM_RANGE(1, @members);
CREATE TABLE thread (id INT PRIMARY KEY, board_id INT NOT NULL, author_id INT NOT NULL, closed BOOLEAN NOT NULL) AS
SELECT X, 1 + skewed(X, 3, 30), 1 + skewed(X, 4, @members), pick(X, 5, 10) = 0 FROM SYSTEM_RANGE(1, @threads);
CREATE TABLE thread_tag (thread_id INT NOT NULL, tag_id INT NOT NULL) AS
SELECT 1 + skewed(X, 6, @threads), 1 + skewed(X, 7, 4000) FROM SYSTEM_RANGE(1, 2 * @threads);
CREATE TABLE reply (id INT PRIMARY KEY, thread_id INT NOT NULL, author_id INT NOT NULL, score INT) AS
SELECT X, 1 + skewed(X, 8, @threads), 1 + skewed(X, 9, @members), NULLIF(skewed(X, 10, 100), 0) FROM SYSTEM_RANGE(1, 5 * @threads);
CREATE TABLE bookmark (thread_id INT NOT NULL, member_id INT NOT NULL) AS
SELECT 1 + skewed(X, 11, @threads), 1 + pick(X, 12, @members) FROM SYSTEM_RANGE(1, @threads / 2);
