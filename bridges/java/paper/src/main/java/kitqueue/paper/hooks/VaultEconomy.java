package kitqueue.paper.hooks;

import java.util.Optional;
import java.util.UUID;
import kitqueue.client.Economy;
import org.bukkit.Server;

/** Whichever economy plugin has registered with Vault. */
public final class VaultEconomy implements Economy {
  private final Server server;
  private final net.milkbowl.vault.economy.Economy vault;

  private VaultEconomy(Server server, net.milkbowl.vault.economy.Economy vault) {
    this.server = server;
    this.vault = vault;
  }

  /** Call this only while Vault is enabled, since its classes are missing otherwise. */
  public static Optional<Economy> find(Server server) {
    return Optional.ofNullable(
            server.getServicesManager().load(net.milkbowl.vault.economy.Economy.class))
        .map(vault -> new VaultEconomy(server, vault));
  }

  @Override
  public boolean has(UUID player, long amount) {
    return vault.has(server.getOfflinePlayer(player), amount);
  }

  @Override
  public boolean take(UUID player, long amount) {
    return vault.withdrawPlayer(server.getOfflinePlayer(player), amount).transactionSuccess();
  }

  @Override
  public boolean give(UUID player, long amount) {
    return vault.depositPlayer(server.getOfflinePlayer(player), amount).transactionSuccess();
  }
}
