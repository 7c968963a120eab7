-- The unique-visitors sample as Flink SQL: clicks and distinct visitors for each country.
-- Submit it with: bin/sql-client.sh -f unique-visitors.sql
-- The cluster must set a checkpoint directory, since this state is too large for the JobManager's memory.

SET 'pipeline.name' = 'unique-visitors';
SET 'parallelism.default' = '2';
SET 'execution.checkpointing.interval' = '3 s';
SET 'execution.checkpointing.mode' = 'EXACTLY_ONCE';
SET 'execution.checkpointing.min-pause' = '500 ms';
SET 'execution.checkpointing.timeout' = '1 min';
SET 'execution.checkpointing.tolerable-failed-checkpoints' = '5';

-- There are 160,000 possible visitors, so the state stops growing after a few minutes.
CREATE TEMPORARY TABLE clicks (
  visitor INT,
  country AS SUBSTRING('BRCNDEFRINJPNGUS' FROM MOD(visitor, 8) * 2 + 1 FOR 2)
) WITH (
  'connector' = 'datagen',
  'rows-per-second' = '2000',
  'fields.visitor.min' = '0',
  'fields.visitor.max' = '159999'
);

-- Rows are discarded. In a store that upserts by this key, a replay after a failure only writes a country's row again.
CREATE TEMPORARY TABLE totals (
  country STRING,
  clicks BIGINT,
  visitors BIGINT,
  PRIMARY KEY (country) NOT ENFORCED
) WITH (
  'connector' = 'blackhole'
);

INSERT INTO totals
SELECT country, SUM(clicks), COUNT(*)
FROM (SELECT visitor, country, COUNT(*) AS clicks FROM clicks GROUP BY visitor, country)
GROUP BY country;
