; Names and shorthand for the video tests.

ATTRIBUTE       equ 3C0h
MISC_OUTPUT     equ 3C2h
SEQUENCER       equ 3C4h
PEL_MASK        equ 3C6h
DAC_READ_INDEX  equ 3C7h
DAC_WRITE_INDEX equ 3C8h
DAC_DATA        equ 3C9h
GRAPHICS        equ 3CEh
CRTC            equ 3D4h
STATUS          equ 3DAh

OUTSIDE_PICTURE equ 1
RETRACE         equ 8

; video AX[, BX[, CX[, DX]]]: calls INT 10h.
%macro video 1-4 0, 0, 0
        mov     ax, %1
        mov     bx, %2
        mov     cx, %3
        mov     dx, %4
        int     10h
%endmacro

; The macros below clobber AX and DX, and `fill` CX and DI too.

; fill OFFSET, COUNT, BYTE: stores a run in the segment of ES.
%macro fill 3
        mov     di, %1
        mov     cx, %2
        mov     al, %3
        rep stosb
%endmacro

; send PORT, BYTE...
%macro send 2-*
        mov     dx, %1
%rep %0 - 1
%rotate 1
        mov     al, %1
        out     dx, al
%endrep
%endmacro

; expect_reads PORT, BYTE...
%macro expect_reads 2-*
%xdefine %%port %1
%rep %0 - 1
%rotate 1
        expect_port %%port, %1
%endrep
%endmacro

; set PORT, INDEX, VALUE: writes an indexed register.
%macro set 3
        mov     dx, %1
        mov     ax, (%3) << 8 | %2
        out     dx, ax
%endmacro

%macro expect_register 3
        send    %1, %2
        expect_reads %1 + 1, %3
%endmacro

%macro set_attribute 2
        mov     dx, STATUS
        in      al, dx
        send    ATTRIBUTE, 20h | %1, %2
%endmacro

; await BIT: waits for a status bit to go from 0 to 1.
%macro await 1
        mov     dx, STATUS
%%set:  in al, dx
        test    al, %1
        jnz     %%set
%%clear:
        in      al, dx
        test    al, %1
        jz      %%clear
%endmacro

; Turns mode 13h into four planes of 64 KB.
%macro unchain 0
        set     SEQUENCER, 04h, 06h
        set     CRTC, 14h, 00h
        set     CRTC, 17h, 0E3h
%endmacro

; expect_pixel X, Y, COLOUR: asks the BIOS, so it clobbers BX and CX too.
%macro expect_pixel 3
        video   0D00h, 0, %1, %2
        expect  al, %3
%endmacro

; Leaves the picture up.
%macro hold 0
%%again:
        hlt
        jmp     %%again
%endmacro
