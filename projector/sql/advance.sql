-- Moves the checkpoints to $4, but only those that are still as the projector read them: views $1, with
-- versions $2, at positions $3. $5 and $6 say what stops them there, if anything.
update views.checkpoint
set position = greatest(checkpoint.position, $4), error = $5, unreadable = $6
from unnest($1::text[], $2::int[], $3::bigint[]) as expected (view, version, position)
where (checkpoint.view, checkpoint.version, checkpoint.position) = (expected.view, expected.version, expected.position)
