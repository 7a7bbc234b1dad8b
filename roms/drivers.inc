; The parts of the VESA BIOS and the memory drivers that programs call, or look at, directly.

VIDEO_STATUS    equ 3DAh
IN_RETRACE      equ 08h

; The far call that switches banks, with the registers of INT 10h function 4F05h.
vesa_window:
        mov     ax, 4F05h
        pushf
        push    cs
        call    STUB(10h)
        retf

; The machine sends a VESA call here, to return when the next retrace begins.
vesa_wait:
        push_all ax, dx
        mov     dx, VIDEO_STATUS
        sti
.until_over:
        in      al, dx
        test    al, IN_RETRACE
        jnz     .until_over
.until_begun:
        in      al, dx
        test    al, IN_RETRACE
        jz      .until_begun
        pop_all ax, dx
        iret

; The XMS driver. Programs know it by its first five bytes.
xms_entry:
        jmp     short .serve
        times   3 nop
.serve: out     TRAP_XMS, al
        retf

; The EMS driver begins as a device driver does. INT 67h comes in after its name, with CS at this paragraph.
        align   16
ems_header:
        dd      -1                              ; no next driver
        dw      0C000h, 0, 0                    ; a character device, with no routines of its own
        db      "EMMXXXX0"
        cmp     ax, 5600h
        je      map_and_call
        cmp     ax, 5601h
        je      map_and_call
        jmp     0F000h:STUB(67h)

; Function 56h: maps some pages, calls a routine in them, and maps others.
; In: AL = as for function 50h, DX = the handle, DS:SI = the routine, then a count and a far pointer for each list.
map_and_call:
        push_all ax, dx, ds, si
        add     si, 4
        call    map_list
        sub     si, 4
        test    ah, ah
        jnz     .done
        call    far [si]
        push_all bp, dx, ds, si
        mov     bp, sp
        lds     si, [bp + 8]                    ; what was pushed first
        mov     dx, [bp + 12]
        mov     al, [bp + 14]
        add     si, 9
        call    map_list
        pop_all bp, dx, ds, si
.done:  add     sp, 8
        iret

; In: AL and DX as above, DS:SI = a count and a far pointer.   Out: AH = the status.
map_list:
        push_all cx, ds, si
        mov     cl, [si]
        mov     ch, 0
        lds     si, [si + 1]
        mov     ah, 50h
        int     67h
        pop_all cx, ds, si
        ret
