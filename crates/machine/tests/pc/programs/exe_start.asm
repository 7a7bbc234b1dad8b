; An .EXE is relocated, and gets the memory and the stack that its header asks for.

        exe_header 60h, 80h, relocated
        mov     ax, ds
        expect  ax, 1000h
        mov     ax, es
        expect  ax, 1000h
        mov     ax, cs
        expect  ax, 1010h
        mov     ax, ss
        expect  ax, 1050h
        expect  sp, 200h
        expect  word [cs:relocated], 1015h
        expect  word [2], 1010h + 1Eh + 80h     ; one page, less the header
        pass
relocated:
        dw      5
image_end:
