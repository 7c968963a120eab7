import java.util.HashMap;
import java.util.Map;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.source.util.ratelimit.RateLimiterStrategy;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.api.java.tuple.Tuple3;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.datagen.source.DataGeneratorSource;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** The `profiles` job of jobs.ts: text keys and structured values, in tuples, which Flink serialises fastest. */
public final class ProfileJob {
    private static final String[] PAGES = {"/", "/search", "/cart", "/checkout", "/help"};

    public static void main(String[] args) throws Exception {
        Map<String, String> options = new HashMap<>(Map.of("rest.bind-address", "127.0.0.1"));
        for (String arg : args) options.put(arg.split("=", 2)[0], arg.split("=", 2)[1]);
        long rate = LabJob.knob(options, "rate", 0);
        long users = LabJob.knob(options, "users", 1000);

        DataGeneratorSource<Tuple2<String, Long>> clicks = new DataGeneratorSource<>(
                n -> Tuple2.of("user-" + n % users * 7919 % users + "@example.org", n % 1000),
                Long.MAX_VALUE,
                rate == 0 ? RateLimiterStrategy.noOp() : RateLimiterStrategy.perSecond(rate),
                Types.TUPLE(Types.STRING, Types.LONG));

        StreamExecutionEnvironment env =
                StreamExecutionEnvironment.createLocalEnvironmentWithWebUI(Configuration.fromMap(options));
        env.fromSource(clicks, WatermarkStrategy.noWatermarks(), "clicks").uid("clicks")
                .keyBy(click -> click.f0, Types.STRING)
                .map(new Visits()).name("visits").uid("visits");
        env.execute();
    }

    static final class Visits extends RichMapFunction<Tuple2<String, Long>, Long> {
        private transient ValueState<Tuple3<Long, Long, String>> profile;

        @Override
        public void open(OpenContext context) {
            profile = getRuntimeContext()
                    .getState(new ValueStateDescriptor<>("profile", Types.TUPLE(Types.LONG, Types.LONG, Types.STRING)));
        }

        @Override
        public Long map(Tuple2<String, Long> click) throws Exception {
            Tuple3<Long, Long, String> user = profile.value();
            if (user == null) user = Tuple3.of(0L, 0L, "");
            user.setFields(user.f0 + 1, user.f1 + click.f1, PAGES[(int) (click.f1 % PAGES.length)]);
            profile.update(user);
            return user.f0;
        }
    }
}
