package typedhql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory.javaStringObjectInspector;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDTF;
import org.apache.hadoop.hive.serde2.objectinspector.*;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;
import org.apache.hadoop.io.BooleanWritable;
import org.apache.hadoop.io.BytesWritable;

/**
 * A table function that returns the rows of a file written by src/testing/row-file.ts, which describes the format.
 * Nothing passes through a literal or a delimiter, so every value arrives as it was.
 */
public final class RowFile extends GenericUDTF {
  private transient String path;
  private transient StructObjectInspector rowType;

  @Override
  public StructObjectInspector initialize(ObjectInspector[] args) throws UDFArgumentException {
    path = ((ConstantObjectInspector) args[0]).getWritableConstantValue().toString();
    try (DataInputStream in = open()) {
      String type = new String(bytes(in, in.readInt()), UTF_8);
      rowType =
          (StructObjectInspector)
              TypeInfoUtils.getStandardWritableObjectInspectorFromTypeInfo(TypeInfoUtils.getTypeInfoFromTypeString(type));
      return rowType;
    } catch (IOException failure) {
      throw new UDFArgumentException(failure);
    }
  }

  @Override
  public void process(Object[] args) throws HiveException {
    try (DataInputStream in = open()) {
      bytes(in, in.readInt());
      for (int rows = in.readInt(); rows > 0; rows--) forward(read(in, rowType));
    } catch (IOException failure) {
      throw new HiveException(failure);
    }
  }

  @Override
  public void close() {}

  private DataInputStream open() throws IOException {
    return new DataInputStream(new BufferedInputStream(new FileInputStream(path)));
  }

  private static byte[] bytes(DataInputStream in, int length) throws IOException {
    byte[] bytes = new byte[length];
    in.readFully(bytes);
    return bytes;
  }

  private static Object read(DataInputStream in, ObjectInspector type) throws IOException {
    int head = in.readInt();
    if (head < 0) return null;
    List<Object> members = new ArrayList<>();
    switch (type.getCategory()) {
      case LIST:
        for (int i = 0; i < head; i++) members.add(read(in, ((ListObjectInspector) type).getListElementObjectInspector()));
        return members;
      case STRUCT:
        for (StructField field : ((StructObjectInspector) type).getAllStructFieldRefs()) {
          members.add(read(in, field.getFieldObjectInspector()));
        }
        return members;
      case MAP:
        MapObjectInspector map = (MapObjectInspector) type;
        Map<Object, Object> entries = new LinkedHashMap<>();
        for (int i = 0; i < head; i++) {
          entries.put(read(in, map.getMapKeyObjectInspector()), read(in, map.getMapValueObjectInspector()));
        }
        return entries;
      case UNION:
        ObjectInspector member = ((UnionObjectInspector) type).getObjectInspectors().get(head);
        return new StandardUnionObjectInspector.StandardUnion((byte) head, read(in, member));
      default:
        return scalar(bytes(in, head), (PrimitiveObjectInspector) type);
    }
  }

  private static Object scalar(byte[] bytes, PrimitiveObjectInspector type) {
    switch (type.getPrimitiveCategory()) {
      case BINARY:
        return new BytesWritable(bytes);
      case BOOLEAN:
        return new BooleanWritable(Boolean.parseBoolean(new String(bytes, UTF_8)));
      default:
        // A converter reuses the object that it returns, so each value needs its own.
        return ObjectInspectorConverters.getConverter(javaStringObjectInspector, type).convert(new String(bytes, UTF_8));
    }
  }
}
