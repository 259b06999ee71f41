/** The {@code /kqsetup} command. */
package kitqueue.venue.setup;
