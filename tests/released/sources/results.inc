; A program keeps the words that it wants compared, and prints them in hexadecimal as it ends.

%assign KEPT 0

; keep WORD... takes 16-bit registers, and changes no flag.
%macro keep 1-*
%rep %0
        mov     [cs:results + 2 * KEPT], %1
%assign KEPT KEPT + 1
%rotate 1
%endrep
%endmacro

; Keeps the carry flag as 0 or FFFFh. Changes BP.
%macro keep_carry 0
        sbb     bp, bp
        keep    bp
%endmacro

; service INTERRUPT, AX
%macro service 2
        mov     ax, %2
        int     %1
%endmacro

; Waits for the start of a vertical retrace. Changes AL and DX.
%macro retrace 0
        mov     dx, 3DAh
%%old:  in      al, dx
        test    al, 8
        jnz     %%old
%%new:  in      al, dx
        test    al, 8
        jz      %%new
%endmacro

; finish STATUS prints what was kept and exits. It comes after the last `keep`.
%macro finish 1
        push    cs
        pop     ds
        cld
        mov     si, results
        mov     di, KEPT
%%word: lodsw
        xchg    ax, bx
        mov     cx, 0404h                       ; four digits of four bits
%%digit:
        rol     bx, cl
        mov     al, bl
        and     al, 0Fh
        cmp     al, 10                          ; These three turn a nibble into its character.
        sbb     al, 69h
        das
        int     29h
        dec     ch
        jnz     %%digit
        mov     al, ' '
        int     29h
        dec     di
        jnz     %%word
        service 21h, 4C00h + %1
results:
        times   KEPT dw 0
%endmacro
