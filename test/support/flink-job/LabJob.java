import java.io.File;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.source.util.ratelimit.RateLimiterStrategy;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.datagen.source.DataGeneratorSource;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * clicks -> keyBy(user) -> visits -> writer on an in-process Flink cluster with its REST API on.
 * Arguments are key=value: a key with a dot is a Flink option, any other is a knob:
 *
 * <pre>
 * rate, records              records a second (1000; 0 is as fast as possible), and in all (endless)
 * users                      distinct keys (1000; 0 makes every record a new key)
 * scatterKeys                1 spreads those keys over the 53-bit range
 * profileBytes, whaleBytes   state for each key; state for key 0 alone
 * hotPercent                 share of records that go to key 0
 * workMicros, writeMicros    wait for each record in visits; in writer
 * flushMs                    wait in the writer's synchronous phase, give or take 30%
 * storageBytesPerSecond      speed limit for each state file
 * storageFailPercent         share of state files whose write fails
 * crashAfterMs               visits throws this long after each start
 * crashFile                  visits throws once each time that this file is created
 * chainWriter                1 chains writer to visits
 * </pre>
 */
public final class LabJob {
    public static void main(String[] args) throws Exception {
        Configuration flink = new Configuration();
        flink.setString("rest.bind-address", "127.0.0.1");
        flink.setString("parallelism.default", "2");
        flink.setString("pipeline.name", "unique-visitors");
        Map<String, String> knobs = new HashMap<>();
        for (String arg : args) {
            String[] pair = arg.split("=", 2);
            if (pair[0].contains(".") || pair[0].equals("restart-strategy")) flink.setString(pair[0], pair[1]);
            else knobs.put(pair[0], pair[1]);
        }
        LabStorage.bytesPerSecond = knob(knobs, "storageBytesPerSecond", 0);
        LabStorage.failPercent = knob(knobs, "storageFailPercent", 0);

        long rate = knob(knobs, "rate", 1000);
        long users = knob(knobs, "users", 1000);
        long hotPercent = knob(knobs, "hotPercent", 0);
        long scatter = knob(knobs, "scatterKeys", 0) == 0 ? 1 : 0x9E3779B97F4A7C15L;
        // 7919 is prime, so any `users` records in a row visit every user once, in scattered order.
        DataGeneratorSource<Long> clicks = new DataGeneratorSource<>(
                n -> n % 100 < hotPercent ? 0 : users == 0 ? n : (n % users * 7919 % users * scatter) & ((1L << 53) - 1),
                knob(knobs, "records", Long.MAX_VALUE),
                rate == 0 ? RateLimiterStrategy.noOp() : RateLimiterStrategy.perSecond(rate),
                Types.LONG);

        StreamExecutionEnvironment env = StreamExecutionEnvironment.createLocalEnvironmentWithWebUI(flink);
        DataStream<Long> visits = env.fromSource(clicks, WatermarkStrategy.noWatermarks(), "clicks").uid("clicks")
                .keyBy(user -> user, Types.LONG)
                .map(new Visits(knobs)).name("visits").uid("visits");
        if (knob(knobs, "chainWriter", 0) == 0) visits = visits.rebalance();
        visits.map(new Writer(knobs)).name("writer").uid("writer");
        env.execute();
    }

    static long knob(Map<String, String> knobs, String name, long fallback) {
        return knobs.containsKey(name) ? Long.parseLong(knobs.get(name)) : fallback;
    }

    static void waitMicros(long micros) {
        if (micros > 0) LockSupport.parkNanos(micros * 1000);
    }

    /** Counts each user's visits, and keeps an optional profile to give the state some weight. */
    static final class Visits extends RichMapFunction<Long, Long> implements CheckpointedFunction {
        private final long workMicros, profileBytes, whaleBytes, crashAfterMs;
        private final File crashFile;
        private transient ValueState<Long> count;
        private transient ValueState<byte[]> profile;
        private transient long startedAt;

        Visits(Map<String, String> knobs) {
            workMicros = knob(knobs, "workMicros", 0);
            profileBytes = knob(knobs, "profileBytes", 0);
            whaleBytes = knob(knobs, "whaleBytes", 0);
            crashAfterMs = knob(knobs, "crashAfterMs", 0);
            crashFile = knobs.containsKey("crashFile") ? new File(knobs.get("crashFile")) : null;
        }

        @Override
        public void initializeState(FunctionInitializationContext context) {
            count = context.getKeyedStateStore().getState(new ValueStateDescriptor<>("count", Types.LONG));
            profile = context.getKeyedStateStore().getState(new ValueStateDescriptor<>("profile", byte[].class));
            startedAt = System.currentTimeMillis();
        }

        @Override
        public Long map(Long user) throws Exception {
            boolean isDue = crashAfterMs > 0 && System.currentTimeMillis() - startedAt > crashAfterMs;
            if (isDue || (crashFile != null && crashFile.delete())) {
                throw new IllegalStateException("cannot parse click");
            }
            waitMicros(workMicros);
            Long seen = count.value();
            count.update(seen == null ? 1 : seen + 1);
            long size = user == 0 && whaleBytes > 0 ? whaleBytes : profileBytes;
            if (seen == null && size > 0) {
                byte[] bytes = new byte[(int) size];
                new java.util.SplittableRandom(user).nextBytes(bytes);
                profile.update(bytes);
            }
            return user;
        }

        @Override
        public void snapshotState(FunctionSnapshotContext context) {}
    }

    /** Stands for a sink that is slow for each record, or that flushes inside the synchronous phase. */
    static final class Writer extends RichMapFunction<Long, Long> implements CheckpointedFunction {
        private final long writeMicros, flushMs;

        Writer(Map<String, String> knobs) {
            writeMicros = knob(knobs, "writeMicros", 0);
            flushMs = knob(knobs, "flushMs", 0);
        }

        @Override
        public Long map(Long user) {
            waitMicros(writeMicros);
            return user;
        }

        @Override
        public void initializeState(FunctionInitializationContext context) {}

        @Override
        public void snapshotState(FunctionSnapshotContext context) throws InterruptedException {
            if (flushMs > 0) Thread.sleep((long) (flushMs * (0.7 + 0.6 * Math.random())));
        }
    }
}
