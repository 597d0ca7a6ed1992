-- What `holdfast sync setup` runs on a PostgreSQL server (13 or later). It can be run again.

CREATE SCHEMA IF NOT EXISTS holdfast;

-- Which roles, with their members, may read or write which project. The owner may do all.
CREATE TABLE IF NOT EXISTS holdfast.access (
  project text NOT NULL,
  role regrole NOT NULL,
  may_write boolean NOT NULL,
  PRIMARY KEY (project, role)
);

-- The latest version of each item. `write` is the transaction that stored it, and `replaces` the
-- one whose version it was merged with.
CREATE TABLE IF NOT EXISTS holdfast.item (
  project text NOT NULL,
  id text COLLATE "C" NOT NULL CHECK (id ~ '^[a-z0-9]{20}$'),
  version text NOT NULL CHECK (octet_length(version) <= 262144),
  write xid8 NOT NULL,
  replaces xid8,
  writer name NOT NULL,
  written_at timestamptz NOT NULL,
  PRIMARY KEY (project, id)
);
CREATE INDEX IF NOT EXISTS item_by_write ON holdfast.item (project, write, id);

-- No client can hide a write from the others, or sign it with another's name.
CREATE OR REPLACE FUNCTION holdfast.stamp() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  NEW.write := pg_catalog.pg_current_xact_id();
  NEW.writer := current_user;
  NEW.written_at := pg_catalog.now();
  RETURN NEW;
END $$;
DROP TRIGGER IF EXISTS stamp ON holdfast.item;
CREATE TRIGGER stamp BEFORE INSERT OR UPDATE ON holdfast.item
  FOR EACH ROW EXECUTE FUNCTION holdfast.stamp();

ALTER TABLE holdfast.access ENABLE ROW LEVEL SECURITY;
DROP POLICY IF EXISTS own ON holdfast.access;
CREATE POLICY own ON holdfast.access FOR SELECT USING (pg_has_role(role::oid, 'usage'));

ALTER TABLE holdfast.item ENABLE ROW LEVEL SECURITY;
DROP POLICY IF EXISTS reading ON holdfast.item;
CREATE POLICY reading ON holdfast.item FOR SELECT
  USING (project IN (SELECT project FROM holdfast.access));
DROP POLICY IF EXISTS adding ON holdfast.item;
CREATE POLICY adding ON holdfast.item FOR INSERT
  WITH CHECK (project IN (SELECT project FROM holdfast.access WHERE may_write));
DROP POLICY IF EXISTS changing ON holdfast.item;
CREATE POLICY changing ON holdfast.item FOR UPDATE
  USING (project IN (SELECT project FROM holdfast.access WHERE may_write));

-- The policies decide. Nobody but the owner deletes: an item ends as a tombstone.
GRANT USAGE ON SCHEMA holdfast TO PUBLIC;
GRANT SELECT ON holdfast.access TO PUBLIC;
GRANT SELECT, INSERT, UPDATE (version, replaces) ON holdfast.item TO PUBLIC;
