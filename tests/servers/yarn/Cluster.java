import java.io.FileOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.MiniYARNCluster;

/** Runs YARN. The arguments are the file for its clients' settings, and KEY=VALUE. */
public class Cluster {
  public static void main(String[] arguments) throws Exception {
    Configuration configuration = new YarnConfiguration();
    for (int i = 1; i < arguments.length; ++i) {
      String[] parts = arguments[i].split("=", 2);
      configuration.set(parts[0], parts[1]);
    }
    // One node manager: the web services of several in one process would all answer for the same.
    MiniYARNCluster cluster = new MiniYARNCluster("weir", 1, 2, 2);
    cluster.init(configuration);
    cluster.start();
    // Containers would outlive this process.
    Runtime.getRuntime().addShutdownHook(new Thread(cluster::stop));
    if (!cluster.waitForNodeManagersToConnect(60_000)) System.exit(1);
    try (FileOutputStream file = new FileOutputStream(arguments[0])) {
      cluster.getConfig().writeXml(file);
    }
    System.out.println("YARN is ready");
    Thread.currentThread().join();
  }
}
