package kitqueue.paper;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;

/**
 * Links the shipped jar's calls against other versions of the server's API, as a JVM would. Name
 * their jars with {@code -Doldest.api} and {@code -Dnewest.api}.
 */
class ServerApiIT {
  private static final String SERVER = "(org/bukkit|org/spigotmc|io/papermc|com/destroystokyo)/.*";

  /** Only servers before 1.13 get to these. */
  private static final List<String> OLD_SERVERS_ONLY = List.of("Block.getData(", "$BiomeGrid");

  private Map<String, ClassNode> api;
  private final Set<String> problems = new TreeSet<>();

  @Test
  @EnabledIfSystemProperty(named = "oldest.api", matches = ".+")
  void allButTheVersionLayerRunsOnTheOldestServer() throws Exception {
    link("oldest.api", "kitqueue/paper/(?!shaded/|compat/).*");
    problems.removeIf(problem -> problem.contains("is to be removed"));
    assertEquals("", String.join("\n", problems));
  }

  @Test
  @EnabledIfSystemProperty(named = "newest.api", matches = ".+")
  void theNewestServerHasEveryCallAndMeansToKeepIt() throws Exception {
    link("newest.api", "kitqueue/paper/(?!shaded/).*");
    problems.removeIf(problem -> OLD_SERVERS_ONLY.stream().anyMatch(problem::contains));
    assertEquals("", String.join("\n", problems));
  }

  private void link(String property, String callers) throws IOException, URISyntaxException {
    api = classes(new File(System.getProperty(property)));
    File jar =
        new File(KitqueuePlugin.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    List<ClassNode> ours =
        classes(jar).values().stream().filter(type -> type.name.matches(callers)).toList();
    assertFalse(ours.isEmpty());
    for (ClassNode type : ours) {
      for (MethodNode method : type.methods) {
        Stream.of(Type.getArgumentTypes(method.desc))
            .filter(parameter -> parameter.getSort() == Type.OBJECT)
            .forEach(parameter -> linkClass(type.name, parameter.getInternalName()));
        method.instructions.forEach(instruction -> link(type.name, instruction));
      }
    }
  }

  private void link(String caller, AbstractInsnNode instruction) {
    switch (instruction) {
      case MethodInsnNode call -> linkMember(caller, call.owner, call.name + call.desc, call.itf);
      case FieldInsnNode field -> linkMember(caller, field.owner, field.name + field.desc, null);
      case TypeInsnNode type -> linkClass(caller, type.desc);
      case InvokeDynamicInsnNode lambda -> {
        for (Object argument : lambda.bsmArgs) {
          if (argument instanceof Handle it) {
            linkMember(caller, it.getOwner(), it.getName() + it.getDesc(), it.isInterface());
          }
        }
      }
      default -> {}
    }
  }

  /** Null if it is missing, or not the server's. */
  private ClassNode linkClass(String caller, String name) {
    ClassNode type = name.matches(SERVER) ? api.get(name) : null;
    if (type == null && name.matches(SERVER)) {
      problems.add(caller + ": " + name + " is missing");
    } else if (type != null && isDoomed(type.visibleAnnotations)) {
      problems.add(caller + ": " + name + " is to be removed");
    }
    return type;
  }

  private void linkMember(String caller, String owner, String member, Boolean asInterface) {
    ClassNode type = linkClass(caller, owner);
    if (type == null) {
      return;
    }
    String use = caller + ": " + owner + "." + member;
    Optional<Boolean> doomed = find(type, member);
    if (doomed.isEmpty()
        && !member.matches("(equals|hashCode|toString|getClass|name|ordinal)\\(.*")) {
      problems.add(use + " is missing");
    } else if (doomed.orElse(false)) {
      problems.add(use + " is to be removed");
    } else if (asInterface != null && asInterface != ((type.access & Opcodes.ACC_INTERFACE) != 0)) {
      problems.add(use + " is in a class on one server, and an interface on another");
    }
  }

  /** Whether the member is marked for removal; empty if neither the type nor a parent has it. */
  private Optional<Boolean> find(ClassNode type, String member) {
    Stream<Boolean> methods =
        type.methods.stream()
            .filter(it -> member.equals(it.name + it.desc))
            .map(it -> isDoomed(it.visibleAnnotations));
    Stream<Boolean> fields =
        type.fields.stream()
            .filter(it -> member.equals(it.name + it.desc))
            .map(it -> isDoomed(it.visibleAnnotations));
    Stream<Boolean> inherited =
        Stream.concat(Stream.of(type.superName), type.interfaces.stream())
            .filter(api::containsKey)
            .flatMap(parent -> find(api.get(parent), member).stream());
    return Stream.of(methods, fields, inherited).flatMap(it -> it).findFirst();
  }

  private static boolean isDoomed(List<AnnotationNode> annotations) {
    return annotations != null
        && annotations.stream()
            .filter(it -> it.desc.equals("Ljava/lang/Deprecated;") && it.values != null)
            .anyMatch(it -> it.values.contains(true));
  }

  private static Map<String, ClassNode> classes(File jar) throws IOException {
    Map<String, ClassNode> classes = new HashMap<>();
    try (ZipFile zip = new ZipFile(jar)) {
      for (ZipEntry entry : Collections.list(zip.entries())) {
        if (entry.getName().endsWith(".class")) {
          ClassNode type = new ClassNode();
          new ClassReader(zip.getInputStream(entry)).accept(type, 0);
          classes.put(type.name, type);
        }
      }
    }
    return classes;
  }
}
