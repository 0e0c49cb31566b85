import java.io.File;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.protocol.HdfsConstants.DatanodeReportType;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.namenode.NameNode;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;

/** Runs a name node and a data node in one process. The arguments are settings: KEY=VALUE. */
public class Cluster {
  public static void main(String[] settings) throws Exception {
    Configuration configuration = new HdfsConfiguration();
    for (String setting : settings) {
      String[] parts = setting.split("=", 2);
      configuration.set(parts[0], parts[1]);
    }
    // Lets both nodes register their metrics.
    DefaultMetricsSystem.setMiniClusterMode(true);
    if (!new File(configuration.get("dfs.namenode.name.dir")).exists()) NameNode.format(configuration);
    NameNode names = NameNode.createNameNode(new String[0], configuration);
    DataNode data = DataNode.createDataNode(new String[0], configuration);
    while (!data.isDatanodeFullyStarted(true)
        || names.isInSafeMode()
        || names.getRpcServer().getDatanodeStorageReport(DatanodeReportType.LIVE).length == 0) {
      Thread.sleep(50);
    }
    System.out.println("HDFS is ready");
    names.join();
  }
}
