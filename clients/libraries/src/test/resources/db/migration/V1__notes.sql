CREATE TABLE note (id INT PRIMARY KEY, words VARCHAR);
MERGE INTO note KEY (id) VALUES (1, 'first; of two'), (2, 'second');
