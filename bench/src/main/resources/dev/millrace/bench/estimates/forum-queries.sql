-- name: popular-tag
SELECT COUNT(*) FROM thread_tag tt JOIN tag g ON g.id = tt.tag_id WHERE g.label = 'tag 1';
-- name: rare-tag
SELECT COUNT(*) FROM thread_tag tt JOIN tag g ON g.id = tt.tag_id WHERE g.label = 'tag 3000';
-- name: replies-under-a-tag
SELECT COUNT(*), SUM(r.score) FROM tag g JOIN thread_tag tt ON tt.tag_id = g.id JOIN reply r ON r.thread_id = tt.thread_id
WHERE g.label IN ('tag 1', 'tag 2') AND r.score > 50;
-- name: bookmarked-replies-under-a-tag
SELECT COUNT(*) FROM tag g JOIN thread_tag tt ON tt.tag_id = g.id JOIN reply r ON r.thread_id = tt.thread_id
JOIN bookmark b ON b.thread_id = r.thread_id WHERE g.label = 'tag 2' AND r.score > 80;
-- name: busiest-board-by-country
SELECT m.country, COUNT(*) FROM board d JOIN thread t ON t.board_id = d.id JOIN member m ON m.id = t.author_id
WHERE d.title = 'board 1' AND m.joined < 2010 GROUP BY m.country ORDER BY 1;
-- name: best-reply-of-closed-threads
SELECT MAX(r.score), MIN(m.joined) FROM thread t JOIN reply r ON r.thread_id = t.id JOIN bookmark b ON b.thread_id = t.id
JOIN member m ON m.id = b.member_id WHERE t.closed AND m.country = 7;
-- name: threads-without-bookmarks
SELECT d.title, COUNT(*) FROM thread t JOIN board d ON d.id = t.board_id
WHERE NOT EXISTS (SELECT 1 FROM bookmark b WHERE b.thread_id = t.id) GROUP BY d.title ORDER BY 1;
-- name: replies-by-veterans
SELECT COUNT(*) FROM reply r WHERE r.score IS NULL AND r.author_id IN (SELECT id FROM member WHERE joined = 2005);
-- name: replies-to-own-threads
SELECT COUNT(*) FROM thread t JOIN reply r ON r.thread_id = t.id AND r.author_id = t.author_id;
