/**
 * Runs the daemon that a jar carries, as a child of a game server. Start with {@link
 * kitqueue.launcher.Launcher}. {@code make bundle} builds such jars.
 */
package kitqueue.launcher;
