-- The writes that pgbench makes during a conversion: an update anywhere, a new
-- order, and a user who comes, gets another key and goes.
\set id random(1, :rows)
\set kind random(1, :kinds)
\if :kind = 1
	UPDATE users SET visits = visits + 1 WHERE id = :id;
\elif :kind = 2
	INSERT INTO orders (user_id, amount) VALUES (:id, 2);
\else
	BEGIN;
	INSERT INTO users (name) VALUES ('new') RETURNING id \gset
	INSERT INTO orders (user_id, amount) VALUES (:id, 3);
	UPDATE users SET id = -id WHERE id = :id;
	DELETE FROM users WHERE id = -:id;
	COMMIT;
\endif
