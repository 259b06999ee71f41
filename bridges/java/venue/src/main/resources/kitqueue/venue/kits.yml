# What fighters carry in each kit, and the rules that they fight by. Restart after an edit.
# A kit's name here is its key in the daemon's config.yml. Delete this file to get it back as new.
#
# items, helmet, chestplate, leggings, boots
#     An amount if it is more than one, the item's name as in today's Minecraft (on 1.8 too), then
#     any enchantment=level or potion=name. Items fill the hotbar first, in this order.
# effects                  effect=level, for the whole round.
# rules                    build, break, no-damage, no-hits, no-hunger, no-regen, water-loses, boxing
# arena                    field (the default) or platform, until you make your own with /kqsetup.
# pearl-cooldown-seconds   The wait between two ender pearls. The default is 0.
# hit-delay-ticks          The wait between two hits on a player. The default is Minecraft's 10.

nodebuff:
  pearl-cooldown-seconds: 16
  helmet: diamond_helmet protection=2 unbreaking=3
  chestplate: diamond_chestplate protection=2 unbreaking=3
  leggings: diamond_leggings protection=2 unbreaking=3
  boots: diamond_boots protection=2 feather_falling=4 unbreaking=3
  items:
    - diamond_sword sharpness=3 fire_aspect=2 unbreaking=3
    - 16 ender_pearl
    - potion potion=strong_swiftness
    - potion potion=long_fire_resistance
    - 4 splash_potion potion=strong_healing
    - 64 cooked_beef
    - 24 splash_potion potion=strong_healing
    - 3 potion potion=strong_swiftness

sumo:
  arena: platform
  rules: [no-damage, no-hunger, water-loses]

boxing:
  rules: [boxing, no-hunger]
  effects: [speed=2]
  items:
    - diamond_sword sharpness=1 unbreaking=3

builduhc:
  rules: [build, no-regen]
  helmet: diamond_helmet projectile_protection=2
  chestplate: diamond_chestplate protection=2
  leggings: diamond_leggings protection=2
  boots: diamond_boots projectile_protection=2
  items:
    - diamond_sword sharpness=3
    - fishing_rod
    - bow power=3
    - 9 golden_apple
    - 64 cobblestone
    - lava_bucket
    - water_bucket
    - diamond_pickaxe
    - 64 cooked_beef
    - 32 arrow
    - 64 oak_planks
    - diamond_axe
    - lava_bucket
    - water_bucket

gapple:
  effects: [speed=2, strength=2]
  helmet: diamond_helmet protection=4 unbreaking=3
  chestplate: diamond_chestplate protection=4 unbreaking=3
  leggings: diamond_leggings protection=4 unbreaking=3
  boots: diamond_boots protection=4 unbreaking=3
  items:
    - diamond_sword sharpness=5 fire_aspect=2 unbreaking=3
    - 64 enchanted_golden_apple

combo:
  hit-delay-ticks: 2
  effects: [speed=2]
  helmet: diamond_helmet protection=4 unbreaking=3
  chestplate: diamond_chestplate protection=4 unbreaking=3
  leggings: diamond_leggings protection=4 unbreaking=3
  boots: diamond_boots protection=4 unbreaking=3
  items:
    - diamond_sword sharpness=5 unbreaking=3
    - 64 enchanted_golden_apple
    - diamond_helmet protection=4 unbreaking=3
    - diamond_chestplate protection=4 unbreaking=3
    - diamond_leggings protection=4 unbreaking=3
    - diamond_boots protection=4 unbreaking=3

archer:
  rules: [no-hunger, no-regen]
  helmet: leather_helmet
  chestplate: leather_chestplate
  leggings: leather_leggings
  boots: leather_boots
  items:
    - bow infinity=1 unbreaking=3
    - arrow

classic:
  rules: [no-hunger]
  helmet: diamond_helmet
  chestplate: diamond_chestplate
  leggings: diamond_leggings
  boots: diamond_boots
  items:
    - diamond_sword
    - fishing_rod
    - bow
    - 8 golden_apple
    - 16 arrow
