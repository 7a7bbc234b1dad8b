; Macros for the sound cards. Each clobbers AX and DX.

%macro port 2
        mov     dx, %1
        outb    dx, %2
%endmacro

; Writes a register of the OPL3's first bank.
%macro fm 2
        port    388h, %1
        port    389h, %2
%endmacro

%macro mixer 2
        port    224h, %1
        port    225h, %2
%endmacro

; Sends bytes to the Sound Blaster's DSP.
%macro dsp 1-*
%rep %0
        port    22Ch, %1
%rotate 1
%endrep
%endmacro
