import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;

/**
 * Runs the SQL file named by script=FILE on an in-process cluster; other key=value arguments are Flink options.
 * It stands in for Flink's SQL client, which needs a jar that conda-forge's package leaves out.
 */
public final class SqlScript {
    private static final Pattern SET = Pattern.compile("SET '(.+)' = '(.+)'");

    public static void main(String[] args) throws Exception {
        Configuration flink = new Configuration();
        flink.setString("rest.bind-address", "127.0.0.1");
        flink.setString("taskmanager.numberOfTaskSlots", "2");
        for (String arg : args) {
            String[] pair = arg.split("=", 2);
            flink.setString(pair[0], pair[1]);
        }
        String script = Files.readString(Path.of(flink.getString("script", null))).replaceAll("(?m)^--.*$", "");
        TableEnvironment tables = StreamTableEnvironment.create(StreamExecutionEnvironment.createLocalEnvironmentWithWebUI(flink));
        for (String statement : script.trim().split(";\\s*")) {
            Matcher setting = SET.matcher(statement);
            if (setting.matches()) tables.getConfig().set(setting.group(1), setting.group(2));
            else tables.executeSql(statement).await();
        }
    }
}
