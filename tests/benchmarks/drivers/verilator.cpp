#include "Vseac.h"
#include "driver.h"
#if VM_TRACE
#include "verilated_vcd_c.h"
#endif

struct Peer {
  Vseac top;
  bool halted = false;

  void stop(bool on) { top.stop = on; }
  bool was_halted() { return halted; }
  void command(bool valid, Key key, uint64_t address, uint64_t word) {
    top.console_valid = valid;
    top.console_key = key;
    top.console_address = address;
    top.console_word = word;
  }
  void edge(bool level) {
    top.clk = level;
    top.eval();
  }
#if VM_TRACE
  // Every signal goes to peer.vcd, once for each timed pulse and not at both edges of its clock.
  VerilatedVcdC vcd;
  uint64_t time = 0;
  Peer() {
    Verilated::traceEverOn(true);
    top.trace(&vcd, 99);
    vcd.open("peer.vcd");
  }
  void quick_clock() { edge(0), edge(1), vcd.dump(time++); }
#else
  void quick_clock() { edge(0), edge(1); }
#endif
  Outputs clock() {
    edge(0);
    halted = top.halted;
    Outputs outputs{bool(top.console_ready), bool(top.overflow), top.next, top.console_answer};
    edge(1);
    return outputs;
  }
};

int main() {
  static Peer peer;
  return drive(peer);
}
