import java.util.HashMap;
import java.util.Map;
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

/** orders -> parse -> (union payments) -> match -> {totals -> lake, audit}. Knobs are OPERATOR_knob=value. */
public final class SettlementJob {
    public static void main(String[] args) throws Exception {
        Configuration flink = new Configuration();
        flink.setString("rest.bind-address", "127.0.0.1");
        flink.setString("parallelism.default", "2");
        flink.setString("pipeline.name", "settlement");
        Map<String, String> knobs = new HashMap<>();
        for (String arg : args) {
            String[] pair = arg.split("=", 2);
            if (pair[0].contains(".")) flink.setString(pair[0], pair[1]);
            else knobs.put(pair[0], pair[1]);
        }
        LabStorage.bytesPerSecond = LabJob.knob(knobs, "storageBytesPerSecond", 0);
        LabStorage.failPercent = LabJob.knob(knobs, "storageFailPercent", 0);
        StreamExecutionEnvironment env = StreamExecutionEnvironment.createLocalEnvironmentWithWebUI(flink);
        DataStream<Long> orders = step(source(env, knobs, "orders", LabJob.knob(knobs, "rate", 1000)).rebalance(), knobs, "parse", false, 2);
        DataStream<Long> both = orders.union(source(env, knobs, "payments", 200));
        DataStream<Long> matched = step(both.keyBy(k -> k, Types.LONG), knobs, "match", true, 3);
        DataStream<Long> totals = step(matched.keyBy(k -> k % 997, Types.LONG), knobs, "totals", true, 2);
        step(totals.rebalance(), knobs, "lake", false, 1);
        step(matched.rebalance(), knobs, "audit", false, 2);
        env.execute();
    }

    static DataStream<Long> source(StreamExecutionEnvironment env, Map<String, String> knobs, String name, long rate) {
        long users = LabJob.knob(knobs, "users", 1000), hot = LabJob.knob(knobs, "hotPercent", 0);
        return env.fromSource(new DataGeneratorSource<>(
                n -> n % 100 < hot ? 0L : users == 0 ? n : n % users * 7919 % users, Long.MAX_VALUE,
                rate == 0 ? RateLimiterStrategy.noOp() : RateLimiterStrategy.perSecond(rate), Types.LONG),
                WatermarkStrategy.noWatermarks(), name).uid(name).setParallelism(1);
    }

    static DataStream<Long> step(DataStream<Long> in, Map<String, String> knobs, String name, boolean keyed, int parallelism) {
        return in.map(new Step(knobs, name + "_", keyed)).name(name).uid(name).setParallelism((int) LabJob.knob(knobs, name + "_parallelism", parallelism));
    }

    static final class Step extends RichMapFunction<Long, Long> implements CheckpointedFunction {
        private final long micros, bytes, flushMs, hangAfterMs, crashAfterMs;
        private final boolean keyed;
        private transient ValueState<byte[]> state;
        private transient long startedAt;

        Step(Map<String, String> knobs, String prefix, boolean keyed) {
            this.keyed = keyed;
            micros = LabJob.knob(knobs, prefix + "micros", 0);
            bytes = LabJob.knob(knobs, prefix + "bytes", 8);
            flushMs = LabJob.knob(knobs, prefix + "flushMs", 0);
            hangAfterMs = LabJob.knob(knobs, prefix + "hangAfterMs", 0);
            crashAfterMs = LabJob.knob(knobs, prefix + "crashAfterMs", 0);
        }

        @Override
        public void initializeState(FunctionInitializationContext context) {
            if (keyed) state = context.getKeyedStateStore().getState(new ValueStateDescriptor<>("s", byte[].class));
            startedAt = System.currentTimeMillis();
        }

        @Override
        public Long map(Long key) throws Exception {
            long age = System.currentTimeMillis() - startedAt;
            if (crashAfterMs > 0 && age > crashAfterMs) throw new NumberFormatException("For input string: \"n/a\"");
            if (hangAfterMs > 0 && age > hangAfterMs && getRuntimeContext().getTaskInfo().getIndexOfThisSubtask() == 0) Thread.sleep(3_600_000);
            LabJob.waitMicros(micros);
            if (keyed && state.value() == null) {
                byte[] value = new byte[(int) bytes];
                new java.util.SplittableRandom(key).nextBytes(value);
                state.update(value);
            }
            return key;
        }

        @Override
        public void snapshotState(FunctionSnapshotContext context) throws InterruptedException {
            if (flushMs > 0) Thread.sleep((long) (flushMs * (0.7 + 0.6 * Math.random())));
        }
    }
}
