; An .EXE of 600 KB fits.

        exe_header 600 * 64, 0FFFFh, relocated
        mov     ax, cs
        expect  [cs:relocated], ax
        expect  ax, PSP + 10h
        expect  word [2], 9FFFh
        pass
relocated:
        dw      0
image_end:
