package dev.bellows.scan;

import dev.bellows.interop.Scala;
import java.io.Serializable;
import java.net.URI;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.util.SerializableConfiguration;

/** What a task needs to fetch a file table's files: Hadoop's settings, with the credentials. */
record RemoteAccess(Broadcast<SerializableConfiguration> hadoop) implements Serializable {
  static RemoteAccess of(FileSourceScanExec scan) {
    return new RemoteAccess(
        scan.sparkContext()
            .broadcast(
                new SerializableConfiguration(settingsOf(scan)),
                Scala.tag(SerializableConfiguration.class)));
  }

  static Configuration settingsOf(FileSourceScanExec scan) {
    return scan.relation()
        .sparkSession()
        .sessionState()
        .newHadoopConfWithOptions(scan.relation().options());
  }

  StoredFile file(URI location) {
    return new HadoopFile(new Path(location), hadoop.value().value());
  }
}
