# Port 0 is any free port, so two servers on one machine never collide.
bridge:
  port: 0  # To let more servers join this daemon, write 7477.
http:
  port: 0  # In the server's console, `kqdaemon dashboard` shows the address.
