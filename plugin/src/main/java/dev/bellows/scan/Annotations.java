package dev.bellows.scan;

import dev.bellows.engine.plan.UnsupportedPlanException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;

/**
 * A field may say what it means twice, by a logical type and by the older converted type. Spark and
 * the engine each prefer one of them in some cases, so they agree only where the two do.
 */
final class Annotations {
  private Annotations() {}

  /** Throws unless they agree on these leaves and on the groups around them. */
  static void check(Contents file, List<Leaf> leaves) {
    Iterator<SchemaElement> elements = file.raw().getSchema().iterator();
    Set<Integer> read = leaves.stream().map(Leaf::position).collect(Collectors.toSet());
    checkFields(elements.next(), elements, new ArrayList<>(), 0, read);
  }

  /** The schema is stored as a list, each group before its fields. Gives the next leaf's number. */
  private static int checkFields(
      SchemaElement group,
      Iterator<SchemaElement> elements,
      List<SchemaElement> path,
      int firstLeaf,
      Set<Integer> read) {
    int leaf = firstLeaf;
    for (int i = 0; i < group.getNum_children(); i++) {
      SchemaElement field = elements.next();
      path.add(field);
      if (!field.isSetType()) {
        leaf = checkFields(field, elements, path, leaf, read);
      } else if (read.contains(leaf++) && !path.stream().allMatch(Annotations::agree)) {
        throw new UnsupportedPlanException(
            "a logical type without its converted type, in the column " + path.get(0).getName());
      }
      path.remove(path.size() - 1);
    }
    return leaf;
  }

  private static boolean agree(SchemaElement field) {
    LogicalType logical = field.getLogicalType();
    ConvertedType converted = field.getConverted_type();
    if (logical == null) {
      return true;
    }
    if (logical.isSetTIMESTAMP()) {
      // The engine reads this one, and some writers give local times no converted type.
      var unit = logical.getTIMESTAMP().getUnit();
      return converted == null
          || (unit.isSetMILLIS() && converted == ConvertedType.TIMESTAMP_MILLIS)
          || (unit.isSetMICROS() && converted == ConvertedType.TIMESTAMP_MICROS);
    }
    if (logical.isSetDECIMAL()) {
      return converted == ConvertedType.DECIMAL
          && field.getScale() == logical.getDECIMAL().getScale()
          && field.getPrecision() == logical.getDECIMAL().getPrecision();
    }
    if (logical.isSetINTEGER() && converted == null) {
      return logical.getINTEGER().isIsSigned()
          && logical.getINTEGER().getBitWidth() >= Integer.SIZE;
    }
    // Of these, both readers take the converted type if there is one.
    return converted != null
        && (logical.isSetINTEGER()
            || logical.isSetSTRING()
            || logical.isSetDATE()
            || logical.isSetLIST()
            || logical.isSetMAP()
            || converted == ConvertedType.MAP_KEY_VALUE);
  }
}
