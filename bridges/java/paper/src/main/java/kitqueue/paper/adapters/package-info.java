/** Finds the practice plugins on this server, and joins each to its adapter. */
package kitqueue.paper.adapters;
