// Holds a board's netlist by its pins. Each character read is a quarter of a bit's time: its
// lowest bits are the levels of the serial line and the button. One character goes back for it,
// with the serial line, the three lamps and the ULX3S's gpio0. A line end asks for those so far.
module netlist_bench;
  localparam STDIN = 32'h8000_0000;

  reg clock = 0, receiving = 1, pressed = 0;
  wire clock_pin = clock, rx = receiving;
  wire tx, running, halted, overflow, gpio0;
  integer character;

  // The iCE40's block RAM reads as zero for the first +blind=N microseconds.
  integer samples = 0, blind = 0;
  wire ram_ready = samples >= 4 * blind;

`ifdef ICEBREAKER
  wire button_n = !pressed, running_n, halted_n;
  assign {running, halted, gpio0} = {!running_n, !halted_n, 1'b0};
  seac board (
      .clk12_0__io(clock_pin),
      .uart_0__rx__io(rx),
      .uart_0__tx__io(tx),
      .button_0__io(button_n),
      .led_g_0__io(running_n),
      .led_r_0__io(halted_n),
      .led_r_1__io(overflow)
  );
`else
  wire button = pressed;
  seac board (
      .clk25_0__io(clock_pin),
      .uart_0__rx__io(rx),
      .uart_0__tx__io(tx),
      .button_0__io(button),
      .led_0__io(running),
      .led_1__io(halted),
      .led_2__io(overflow),
      .esp32_0__gpio0__io(gpio0)
  );
`endif

  initial begin
    if (!$value$plusargs("blind=%d", blind)) blind = 0;
    for (character = $fgetc(STDIN); character >= 0; character = $fgetc(STDIN)) begin
      if (character == "\n") $fflush;
      else begin
        {pressed, receiving} = character[1:0];
        repeat (`CLOCK_MHZ / 2) #1 clock = !clock;
        if (!ram_ready) samples = samples + 1;
        $write("%c", {3'b010, gpio0, overflow, halted, running, tx});
      end
    end
    $finish;
  end
endmodule

// The ECP5's pads, without the third state, which Verilator cannot follow.
module input_pad #(parameter DIR = 0) (input B, output O);
  assign O = B;
endmodule

module output_pad #(parameter DIR = 0) (input I, T, output B);
  assign B = I && !T;
endmodule

// Yosys has no model of either PLL. This one passes its pin on, and locks within a microsecond.
module ideal_pll #(
    parameter FEEDBACK_PATH = 0, DIVR = 0, DIVF = 0, DIVQ = 0, FILTER_RANGE = 0,
    parameter FEEDBK_PATH = 0, CLKI_DIV = 0, CLKFB_DIV = 0, CLKOP_DIV = 0, CLKOS_DIV = 0,
    parameter CLKOP_CPHASE = 0, CLKOS_CPHASE = 0, CLKOP_ENABLE = 0, CLKOS_ENABLE = 0
) (
    input PACKAGEPIN, RESETB, BYPASS, CLKI, CLKFB, RST, STDBY,
    output PLLOUTGLOBAL, CLKOP, CLKOS, LOCK
);
  reg [4:0] count = 0;
`ifdef ICEBREAKER
  wire pin = PACKAGEPIN;
`else
  wire pin = CLKI;
`endif
  assign PLLOUTGLOBAL = pin, CLKOS = pin, CLKOP = 0;
  assign LOCK = count[4];
  always @(posedge pin) if (!LOCK) count <= count + 1;
endmodule

// Nor has it one of the ECP5's block RAM. This has the modes in which port A writes and either
// port reads. At a width of 36, port A writes with both data buses and port B reads on both.
module ecp5_ram #(
    parameter WIDTH_A = 18, WIDTH_B = 18,
    parameter [20479:0] CONTENTS = 0
) (
    input clock, enable_a, enable_b, write_a, write_b,
    input [13:0] address_a, address_b,
    input [35:0] data_in,
    output [35:0] data_out
);
  reg [8:0] bytes[0:2047];
  reg [35:0] read_a = 0, read_b = 0;
  reg [20479:0] contents = CONTENTS;
  integer i;

  initial for (i = 0; i < 2048; i = i + 1) bytes[i] = contents[i/2*20+i%2*9+:9];

  function automatic [35:0] read(input [13:0] address, input integer width);
    read = 0;
    if (width < 9) read = bytes[address[13:3]] >> (address[2:0] & -width) & (1 << width) - 1;
    for (int k = 0; k < width / 9; k++) read[9*k+:9] = bytes[(address[13:3]&-(width/9))+k];
  endfunction

  assign data_out = WIDTH_B == 36 ? read_b : {read_b[17:0], read_a[17:0]};
  always @(posedge clock) begin
    if (enable_a) read_a <= read(address_a, WIDTH_A);
    if (enable_b) read_b <= read(address_b, WIDTH_B);
    if (enable_b && write_b) $fatal(1, "port B writes");
    if (enable_a && write_a) begin
      for (int k = 0; k < WIDTH_A / 9; k++)
        if (WIDTH_A == 9 || address_a[k])
          bytes[(address_a[13:3]&-(WIDTH_A/9))+k] <= data_in[9*k+:9];
      for (int k = 0; k < WIDTH_A % 9; k++)
        bytes[address_a[13:3]][(address_a[2:0]&-WIDTH_A)+k] <= data_in[k];
    end
  end
endmodule
