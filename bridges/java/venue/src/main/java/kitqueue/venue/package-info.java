/** What the plugin keeps: the lobby spawn, arenas, kits, and fighters' own things. */
package kitqueue.venue;
