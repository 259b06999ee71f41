package kitqueue.venue.setup;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import kitqueue.venue.ArenaPlan;
import kitqueue.venue.Region;
import kitqueue.venue.Spot;
import kitqueue.venue.Venue;

/** Marking arenas out. */
final class ArenaSteps {
  private final Venue venue;
  private final KitSteps kits;

  ArenaSteps(Venue venue, KitSteps kits) {
    this.venue = venue;
    this.kits = kits;
  }

  List<Step> steps() {
    return Arrays.asList(
        new Step("arena corner <arena>", "mark a corner where you are", this::corner),
        new Step("arena spawn <arena>", "add a spawn where you stand", this::spawn),
        new Step("arena clearspawns <arena>", "remove its spawns", this::clearSpawns),
        new Step("arena kits <arena> [kit...]", "keep it for these kits; none is all", this::limit),
        new Step("arena delete <arena>", "forget it; its blocks stay", this::delete));
  }

  String describe(String name, ArenaPlan plan) {
    return "Arena " + name + " " + venue.problemOf(plan).orElseGet(() -> summary(plan)) + ".";
  }

  static Spot here(Operator operator) {
    if (operator.position().world.equals(Venue.SCRATCH_WORLD)) {
      throw new Refusal("This world is emptied at every start. Use another.");
    }
    return operator.position();
  }

  private static String summary(ArenaPlan plan) {
    Region region = plan.region();
    String kits = plan.kits.isEmpty() ? "every kit" : String.join(", ", new TreeSet<>(plan.kits));
    return String.format(
        "is ready: %d x %d x %d, with %d spawns, for %s",
        region.width(), region.height(), region.depth(), plan.spawns.size(), kits);
  }

  private String corner(Operator operator, List<String> args) {
    ArenaPlan plan = venue.arenas().getOrDefault(args.get(0), ArenaPlan.BLANK);
    return "Corner marked. " + save(args.get(0), plan.withCorner(here(operator)));
  }

  private String spawn(Operator operator, List<String> args) {
    ArenaPlan plan = find(args.get(0));
    if (plan.spawns.size() >= ArenaPlan.MAX_SPAWNS) {
      throw new Refusal("An arena has " + ArenaPlan.MAX_SPAWNS + " spawns at most.");
    }
    List<Spot> spawns = new ArrayList<>(plan.spawns);
    spawns.add(here(operator));
    return "Spawn " + spawns.size() + " added. " + save(args.get(0), plan.withSpawns(spawns));
  }

  private String clearSpawns(Operator operator, List<String> args) {
    return save(args.get(0), find(args.get(0)).withSpawns(Collections.emptyList()));
  }

  private String limit(Operator operator, List<String> args) {
    Set<String> allowed = args.stream().skip(1).map(kits::known).collect(Collectors.toSet());
    return save(args.get(0), find(args.get(0)).withKits(allowed));
  }

  private String delete(Operator operator, List<String> args) {
    find(args.get(0));
    venue.setArena(args.get(0), null);
    return "Arena " + args.get(0) + " is forgotten.";
  }

  private ArenaPlan find(String name) {
    ArenaPlan plan = venue.arenas().get(name);
    if (plan == null) {
      throw new Refusal("There is no such arena. Begin one: /kqsetup arena corner " + name);
    }
    return plan;
  }

  private String save(String name, ArenaPlan plan) {
    venue.setArena(name, plan);
    return describe(name, plan);
  }
}
