; An .EXE that asks for no extra memory lies at the top of memory.

        exe_header 0, 0, own_segment + 1
own_segment:
        mov     ax, 0
        expect  ax, 9FFFh - 1Eh
        set_segment ss, PSP
        pass
image_end:
