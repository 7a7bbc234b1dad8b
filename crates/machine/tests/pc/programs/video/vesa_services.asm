; Banks, the length of a line, the display start, the palette and saving the state.

%include "video.inc"

%macro vesa 1-4 0, 0, 0
        video   %1, %2, %3, %4
        expect  ax, 004Fh
%endmacro

        org     100h
        mov     di, buffer
        vesa    4F01h, 0, 101h
        vesa    4F02h, 101h
        set_segment fs, 0A000h
        mov     dword [fs:0FFFCh], "zero"
        xor     bx, bx
        mov     dx, 127
        call    far [buffer + 0Ch]
        expect  dword [fs:0FFFCh], 0
        mov     dword [fs:0FFFCh], "last"
        vesa    4F05h, 0100h
        expect  dx, 127
        video   4F05h, 0, 0, 128
        expect  ax, 014Fh
        video   4F05h, 1
        expect  ax, 014Fh

        vesa    4F06h, 0, 1001
        expect  bx, 1008
        expect  cx, 1008
        expect  dx, 8322
        video   4F06h, 2, 0FFFFh
        expect  ax, 024Fh
        vesa    4F07h, 80h, 5, 1000
        mov     dx, STATUS
        in      al, dx
        test    al, RETRACE
        require nz

        mov     di, colour
        vesa    4F09h, 0, 1, 200
        send    DAC_READ_INDEX, 200
        expect_reads DAC_DATA, 3, 2, 1
        vesa    4F09h, 1, 1, 6
        expect  dword [colour], 002A1500h

; All of that comes back after a visit to another mode, and so does memory that is not cleared.
        vesa    4F04h, 0, 0Fh, 0
        expect_between bx, 2, 32
        vesa    4F04h, buffer, 0Fh, 1
        vesa    4F02h, 8013h
        vesa    4F03h
        expect  bx, 8013h
        vesa    4F04h, buffer, 0Fh, 2
        vesa    4F03h
        expect  bx, 101h
        vesa    4F07h, 1
        expect  cx, 5
        expect  dx, 1000
        expect  dword [fs:0FFFCh], "last"
        vesa    4F02h, 8112h
        expect  dword [fs:0FFFCh], "zero"
        vesa    4F02h, 112h
        expect  dword [fs:0FFFCh], 0
        pass

colour: db      1, 2, 3, 0
buffer:
