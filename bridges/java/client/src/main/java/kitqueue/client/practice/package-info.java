/**
 * Has a practice plugin run kitqueue's matches. Private to the Bukkit plugin: it lives here because
 * it needs no Bukkit type. A {@code player} of type {@code Object} is Bukkit's {@code Player}.
 */
package kitqueue.client.practice;
