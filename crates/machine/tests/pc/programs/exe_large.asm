; An .EXE of 600 KB does not fit above segment 1000h, so it is loaded lower.

        exe_header 600 * 64, 0FFFFh, relocated
        mov     ax, cs
        expect  [cs:relocated], ax
        expect_between ax, 0A0h, 100h
        expect  word [2], 9FFFh
        pass
relocated:
        dw      0
image_end:
