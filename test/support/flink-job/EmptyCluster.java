import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;

/** A session cluster with one TaskManager and no job. Arguments are Flink options, as key=value. */
public final class EmptyCluster {
    public static void main(String[] args) throws Exception {
        Configuration flink = new Configuration();
        flink.setString("rest.bind-address", "127.0.0.1");
        for (String arg : args) {
            String[] pair = arg.split("=", 2);
            flink.setString(pair[0], pair[1]);
        }
        new MiniCluster(new MiniClusterConfiguration.Builder().setConfiguration(flink).build()).start();
        Thread.currentThread().join();
    }
}
