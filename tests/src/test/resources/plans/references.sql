-- A foreign key that was never checked. Line 3 has no invoice, and line 4 refers to one that does not exist.
CREATE TABLE invoice(id INT PRIMARY KEY, buyer VARCHAR(9)) AS VALUES (1, 'a'), (2, 'b');
CREATE TABLE line(id INT PRIMARY KEY, invoice INT, amount INT) AS VALUES (1, 1, 10), (2, 2, 20), (3, NULL, 40), (4, 9, 80);
ALTER TABLE line ADD FOREIGN KEY (invoice) REFERENCES invoice NOCHECK;
