; What a .COM program finds as it starts, given the arguments "one.txt c:*.c".

        org     100h
        cpu     8086
        pushf
        expect  ax, 0
        pop     ax
        and     ax, 0600h
        expect  ax, 0200h                       ; interrupts on, direction up
        expect  bx, 0
        expect  cx, 00FFh
        expect  dx, PSP
        expect  si, 0100h
        expect  di, 0FFFEh
        expect  sp, 0FFFEh
        expect  bp, 091Ch
%macro expect_segments 1-*
%rep %0
        mov     ax, %1
        expect  ax, PSP
%rotate 1
%endrep
%endmacro
        expect_segments cs, ds, es, ss
        expect  word [di], 0
        les     bp, [bx]
        mov     ax, es
        expect  ax, 9FFFh

        expect_bytes 0, 0CDh, 20h, 0FFh, 9Fh
        expect_bytes 5Ch, 0, "ONE     TXT"
        expect_bytes 6Ch, 3, "????????C  "
        expect_bytes 80h, 14, " one.txt c:*.c", 13
        mov     ds, [2Ch]
        expect_bytes 0, "PATH=C:\", 0, "COMSPEC=C:\COMMAND.COM", 0, 0, 1, 0, "C:\PROGRAM.COM", 0
        pass
