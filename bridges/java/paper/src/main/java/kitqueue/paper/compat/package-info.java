/**
 * Every difference between servers, from Spigot 1.8.8 to the newest Paper. A method here asks what
 * the server has, not for its version. The rest of the plugin calls only what all of them have.
 */
package kitqueue.paper.compat;
