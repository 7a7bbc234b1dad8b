; tune.com: plays the tune in lib/tune.inc until a key is pressed.

        cpu     8086
        org     100h

        jmp     main

%include "lib/keyboard.inc"
%include "lib/tune.inc"
%include "lib/vga.inc"

        section .text

main:
        call    start_tune
.step:
        call    play_tune
        call    wait_retrace            ; an effect would draw here
        call    exit_on_key
        jmp     .step
