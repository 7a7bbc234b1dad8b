; An .EXE is relocated, and gets the memory and the stack that its header asks for.

        exe_header 60h, 80h, relocated
        mov     ax, ds
        expect  ax, PSP
        mov     ax, es
        expect  ax, PSP
        mov     ax, cs
        expect  ax, PSP + 10h
        mov     ax, ss
        expect  ax, PSP + 50h
        expect  sp, 200h
        expect  word [cs:relocated], PSP + 15h
        expect  word [2], PSP + 10h + 1Eh + 80h ; one page, less the header
        pass
relocated:
        dw      5
image_end:
