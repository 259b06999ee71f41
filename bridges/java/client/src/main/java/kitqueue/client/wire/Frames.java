package kitqueue.client.wire;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.msgpack.core.MessageBufferPacker;
import org.msgpack.core.MessagePack;
import org.msgpack.core.MessagePackException;
import org.msgpack.core.MessagePacker;
import org.msgpack.core.MessageUnpacker;
import org.msgpack.value.ValueType;

/** A frame is a 4-byte big-endian length, then one msgpack map. */
public final class Frames {
  public static final int MAX_BYTES = 1 << 20;
  private static final int MAX_DEPTH = 16;

  private Frames() {}

  public static byte[] encode(Struct message) {
    byte[] body;
    try (MessageBufferPacker packer = MessagePack.newDefaultBufferPacker()) {
      pack(packer, message);
      body = packer.toByteArray();
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
    if (body.length > MAX_BYTES) {
      throw new IllegalArgumentException(
          message.getClass().getSimpleName() + " is over " + MAX_BYTES + " bytes");
    }
    return ByteBuffer.allocate(Integer.BYTES + body.length).putInt(body.length).put(body).array();
  }

  public static Map<String, Object> decode(byte[] frame) throws IOException {
    return read(new DataInputStream(new ByteArrayInputStream(frame)));
  }

  /** Blocks for the next frame. */
  public static Map<String, Object> read(DataInputStream in) throws IOException {
    long length = Integer.toUnsignedLong(in.readInt());
    if (length > MAX_BYTES) {
      throw new ProtocolException("a frame of " + length + " bytes: is this bridge.port?");
    }
    byte[] body = new byte[(int) length];
    in.readFully(body);
    try (MessageUnpacker unpacker = MessagePack.newDefaultUnpacker(body)) {
      Map<String, Object> frame = map(unpacker, body.length, 0);
      if (!(frame.get(Message.TYPE) instanceof String) || unpacker.hasNext()) {
        throw new ProtocolException("a frame that is not one map with a type");
      }
      return frame;
    } catch (MessagePackException | CharacterCodingException e) {
      throw new ProtocolException("a frame that is not a msgpack map: " + e);
    }
  }

  private static void pack(MessagePacker out, Object value) throws IOException {
    if (value == null) {
      out.packNil();
    } else if (value instanceof Boolean) {
      out.packBoolean((Boolean) value);
    } else if (value instanceof Double) {
      out.packDouble((Double) value);
    } else if (value instanceof Integer || value instanceof Long) {
      out.packLong(((Number) value).longValue());
    } else if (value instanceof String || value instanceof UUID) {
      byte[] utf8 = value.toString().getBytes(StandardCharsets.UTF_8);
      out.packRawStringHeader(utf8.length).writePayload(utf8);
    } else if (value instanceof Enum) {
      pack(out, Struct.spelling((Enum<?>) value));
    } else if (value instanceof byte[]) {
      out.packBinaryHeader(((byte[]) value).length).writePayload((byte[]) value);
    } else if (value instanceof Collection) {
      out.packArrayHeader(((Collection<?>) value).size());
      for (Object each : (Collection<?>) value) {
        pack(out, each);
      }
    } else {
      Map<?, ?> map = value instanceof Struct ? ((Struct) value).toMap() : (Map<?, ?>) value;
      out.packMapHeader(map.size());
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        pack(out, entry.getKey());
        pack(out, entry.getValue());
      }
    }
  }

  // MessageUnpacker.unpackValue would allocate whatever size a header claims, to any depth.
  private static Object unpack(MessageUnpacker in, int frameBytes, int depth) throws IOException {
    ValueType type = in.getNextFormat().getValueType();
    if (depth >= MAX_DEPTH && (type.isArrayType() || type.isMapType())) {
      throw new ProtocolException("a frame nested more than " + MAX_DEPTH + " deep");
    }
    switch (type) {
      case BOOLEAN:
        return in.unpackBoolean();
      case INTEGER:
        return in.unpackLong();
      case FLOAT:
        return in.unpackDouble();
      case STRING:
        return string(in, frameBytes);
      case BINARY:
        return payload(in, in.unpackBinaryHeader(), frameBytes);
      case ARRAY:
        List<Object> list = new ArrayList<>();
        for (int left = in.unpackArrayHeader(); left > 0; left--) {
          list.add(unpack(in, frameBytes, depth + 1));
        }
        return list;
      case MAP:
        return map(in, frameBytes, depth);
      default:
        in.skipValue();
        return null;
    }
  }

  private static Map<String, Object> map(MessageUnpacker in, int frameBytes, int depth)
      throws IOException {
    Map<String, Object> map = new LinkedHashMap<>();
    for (int left = in.unpackMapHeader(); left > 0; left--) {
      map.put(string(in, frameBytes), unpack(in, frameBytes, depth + 1));
    }
    return map;
  }

  private static String string(MessageUnpacker in, int frameBytes) throws IOException {
    byte[] utf8 = payload(in, in.unpackRawStringHeader(), frameBytes);
    return StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(utf8)).toString();
  }

  private static byte[] payload(MessageUnpacker in, int size, int frameBytes) throws IOException {
    if (size > frameBytes) {
      throw new ProtocolException("a value longer than its frame");
    }
    return in.readPayload(size);
  }
}
